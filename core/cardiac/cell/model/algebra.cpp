#include "core/cardiac/cell/model/algebra.h"

#include <algorithm>
#include <utility>

namespace rotorlab {
namespace {

std::optional<Linear> combineLinear(Graph& graph, const Node& node, const std::array<Linear, 3>& parts) {
  const auto& [a, b, c] = parts;
  const auto isFixed = [&](const Linear& part) { return graph.is(part.slope, 0); };
  switch (node.op) {
    case Op::Negate:
    case Op::Add:
    case Op::Subtract:
      return Linear{graph.make(node.op, a.offset, b.offset), graph.make(node.op, a.slope, b.slope)};
    case Op::Multiply:
      if (isFixed(a)) return Linear{graph.multiply(a.offset, b.offset), graph.multiply(a.offset, b.slope)};
      [[fallthrough]];
    case Op::Divide:
      if (!isFixed(b)) return std::nullopt;
      return Linear{graph.make(node.op, a.offset, b.offset), graph.make(node.op, a.slope, b.offset)};
    case Op::Select:
      if (!isFixed(a)) return std::nullopt;
      return Linear{graph.make(node.op, a.offset, b.offset, c.offset),
                    graph.make(node.op, a.offset, b.slope, c.slope)};
    default: return std::nullopt;
  }
}

/// The numerator or the denominator of a product.
struct Factors {
  std::array<Expr, 4> byLevel{};
  std::map<Expr, bool> roots;  ///< Potentials at which a factor vanishes; true if it is exp(x) - 1.
};

struct Product {
  Factors above;
  Factors below;
};

class Regrouper {
 public:
  Regrouper(Graph& graph, double halfGap)
      : graph_(graph), potential_(graph.leaf(Op::State, 0)), halfGap_(graph.number(halfGap)) {
    unit_.byLevel.fill(graph.number(1));
  }

  std::vector<Expr> run(const std::vector<Expr>& roots) {
    for (const Expr expr : graph_.reachable(roots)) products_[expr] = productOf(expr);
    std::vector<Expr> result(roots.size());
    std::ranges::transform(roots, result.begin(), [&](Expr root) { return assemble(root); });
    return result;
  }

 private:
  Product productOf(Expr expr) {
    const Node node = graph_[expr];
    const auto [a, b, c] = node.arguments;
    if (node.level <= Level::Uniform || node.isLeaf()) return singleFactor(expr);
    if (node.op == Op::Negate) return times(singleFactor(graph_.number(-1)), products_.at(a));
    if (node.op == Op::Multiply) return times(products_.at(a), products_.at(b));
    if (node.op == Op::Divide) return times(products_.at(a), {products_.at(b).below, products_.at(b).above});
    const std::array arguments = {assemble(a), assemble(b), assemble(c)};
    return singleFactor(graph_.make(node.op, arguments[0], arguments[1], arguments[2]));
  }

  Product singleFactor(Expr expr) {
    Product product{unit_, unit_};
    const Node node = graph_[expr];
    product.above.byLevel[static_cast<std::size_t>(node.level)] = expr;
    if (node.level != Level::Potential) return product;
    const Expr exponent = exponentIfExpMinusOne(node);
    const auto line = asLinear(graph_, exponent == noExpr ? expr : exponent, potential_);
    if (line && !graph_.is(line->slope, 0)) {
      product.above.roots[graph_.make(Op::Negate, graph_.divide(line->offset, line->slope))] =
          exponent != noExpr;
    }
    return product;
  }

  /// x for exp(x) - 1, 1 - exp(x) and -1 + exp(x).
  Expr exponentIfExpMinusOne(const Node& node) const {
    if (node.op != Op::Add && node.op != Op::Subtract) return noExpr;
    for (const std::size_t side : {0U, 1U}) {
      const Node term = graph_[node.arguments[side]];
      if (term.op == Op::Exp && graph_.is(node.arguments[1 - side], node.op == Op::Add ? -1 : 1)) {
        return term.arguments[0];
      }
    }
    return noExpr;
  }

  Factors times(Factors a, const Factors& b) {
    for (std::size_t level = 0; level < a.byLevel.size(); ++level) {
      a.byLevel[level] = graph_.multiply(a.byLevel[level], b.byLevel[level]);
    }
    for (const auto& [root, exponential] : b.roots) a.roots[root] |= exponential;
    return a;
  }

  Product times(const Product& a, const Product& b) {
    return {times(a.above, b.above), times(a.below, b.below)};
  }

  Expr assemble(Expr original) {
    if (original == noExpr) return noExpr;
    const Product& product = products_.at(original);
    Expr result = graph_.number(1);
    for (std::size_t level = 0; level < product.above.byLevel.size(); ++level) {
      result =
          graph_.divide(graph_.multiply(result, product.above.byLevel[level]), product.below.byLevel[level]);
      if (static_cast<Level>(level) == Level::Potential) result = withoutGaps(result, product);
    }
    return result;
  }

  Expr withoutGaps(Expr ratio, const Product& product) {
    if (product.above.roots.empty()) return ratio;
    const bool exponentialAbove =
        std::ranges::any_of(product.above.roots, [](const auto& root) { return root.second; });
    for (const auto& [root, exponential] : product.below.roots) {
      if (exponential || exponentialAbove) ratio = bridged(ratio, root);
    }
    return ratio;
  }

  Expr bridged(Expr ratio, Expr root) {
    const Expr low = graph_.substitute({ratio}, potential_, graph_.subtract(root, halfGap_))[0];
    const Expr high = graph_.substitute({ratio}, potential_, graph_.add(root, halfGap_))[0];
    const Expr half = graph_.number(0.5);
    const Expr middle = graph_.multiply(half, graph_.add(low, high));
    const Expr slope = graph_.divide(graph_.subtract(high, middle), halfGap_);
    const Expr distance = graph_.subtract(potential_, root);
    const Expr inGap = graph_.make(Op::Less, graph_.make(Op::Abs, distance), halfGap_);
    return graph_.make(Op::Select, inGap, graph_.add(middle, graph_.multiply(slope, distance)), ratio);
  }

  Graph& graph_;
  Expr potential_;
  Expr halfGap_;
  Factors unit_;
  std::map<Expr, Product> products_;
};

constexpr int deepestLift = 3;

bool isPiecewiseUniform(const Graph& graph, Expr expr, int depth = deepestLift) {
  if (expr == noExpr || graph[expr].level <= Level::Uniform) return true;
  const Node node = graph[expr];
  return depth > 0 && node.op == Op::Select && isPiecewiseUniform(graph, node.arguments[1], depth - 1) &&
         isPiecewiseUniform(graph, node.arguments[2], depth - 1);
}

Expr lifted(Graph& graph, Op op, Expr a, Expr b) {
  const auto conditionOf = [&](Expr expr) {
    return expr == noExpr || graph[expr].level <= Level::Uniform ? noExpr : graph[expr].arguments[0];
  };
  const Expr condition = conditionOf(a) != noExpr ? conditionOf(a) : conditionOf(b);
  if (condition == noExpr) return graph.make(op, a, b);
  const auto branch = [&](std::size_t side) {
    const auto pick = [&](Expr expr) {
      return conditionOf(expr) == condition ? graph[expr].arguments[side] : expr;
    };
    return lifted(graph, op, pick(a), pick(b));
  };
  const Expr ifTrue = branch(1);
  return graph.make(Op::Select, condition, ifTrue, branch(2));
}

}  // namespace

std::optional<Linear> asLinear(Graph& graph, Expr expr, Expr variable) {
  const Expr zero = graph.number(0);
  std::map<Expr, Linear> forms = {{noExpr, Linear()}, {variable, {zero, graph.number(1)}}};
  for (const Expr part : graph.reachable({expr})) {
    if (part == variable) continue;
    const Node node = graph[part];
    const std::array arguments = {forms.at(node.arguments[0]), forms.at(node.arguments[1]),
                                  forms.at(node.arguments[2])};
    const bool isFixed = std::ranges::equal(arguments, node.arguments, {}, &Linear::offset);
    const auto form = isFixed ? Linear{part, zero} : combineLinear(graph, node, arguments);
    if (!form) return std::nullopt;
    forms[part] = *form;
  }
  return forms.at(expr);
}

std::set<std::size_t> statesIn(const Graph& graph, Expr expr) {
  std::set<std::size_t> states;
  for (const Expr part : graph.reachable({expr})) {
    if (graph[part].op == Op::State) states.insert(graph[part].index);
  }
  return states;
}

std::vector<Expr> regroupProducts(Graph& graph, const std::vector<Expr>& roots, double halfGap) {
  return Regrouper(graph, halfGap).run(roots);
}

std::vector<Expr> liftSelections(Graph& graph, const std::vector<Expr>& roots) {
  return graph.rewrite(roots, [&](Expr expr) {
    const Node node = graph[expr];
    const auto [a, b, c] = node.arguments;
    if (node.isLeaf() || node.op == Op::Select || !isPiecewiseUniform(graph, a) ||
        !isPiecewiseUniform(graph, b)) {
      return expr;
    }
    return lifted(graph, node.op, a, b);
  });
}

}  // namespace rotorlab
