#include "core/cardiac/cell/model/graph.h"

#include <algorithm>
#include <bit>

#include "core/cardiac/cell/model/arithmetic.h"

namespace rotorlab {

Expr Graph::intern(const Node& node) {
  const auto [entry, isNew] = known_.try_emplace(
      {node.op, node.arguments, std::bit_cast<std::uint64_t>(node.value), node.index}, nodes_.size());
  if (isNew) nodes_.push_back(node);
  return entry->second;
}

Expr Graph::number(double value) {
  return intern({.value = value});
}

Expr Graph::leaf(Op op, std::size_t index) {
  Level level = op == Op::Constant || op == Op::Step ? Level::Uniform : Level::Varying;
  if (op == Op::State && index == 0) level = Level::Potential;
  return intern({.op = op, .index = index, .level = level});
}

Expr Graph::make(Op op, Expr a, Expr b, Expr c) {
  Node node{.op = op, .arguments = {a, b, c}};
  std::array<double, 3> values{};
  for (std::size_t i = 0; i < 3 && node.arguments[i] != noExpr; ++i) {
    node.level = std::max(node.level, nodes_[node.arguments[i]].level);
    values[i] = nodes_[node.arguments[i]].value;
  }
  if (node.level == Level::Literal) {
    withArithmetic(op, [&](auto function) { node.value = function(values[0], values[1], values[2]); });
    return number(node.value);
  }
  if (const Expr simpler = simplified(op, a, b, c); simpler != noExpr) return simpler;
  if ((op == Op::Add || op == Op::Multiply) && b < a) node.arguments = {b, a, c};
  return intern(node);
}

Expr Graph::simplified(Op op, Expr a, Expr b, Expr c) {
  switch (op) {
    case Op::Negate: return nodes_[a].op == Op::Negate ? nodes_[a].arguments[0] : noExpr;
    case Op::Add:
    case Op::Subtract:
      if (is(a, 0) && op == Op::Add) return b;
      if (is(a, 0)) return make(Op::Negate, b);
      return is(b, 0) ? a : noExpr;
    case Op::Multiply:
      if (is(a, 0) || is(b, 1)) return a;
      return is(b, 0) || is(a, 1) ? b : noExpr;
    case Op::Divide: return is(a, 0) || is(b, 1) ? a : noExpr;
    case Op::Power: return nodes_[b].op == Op::Number ? simplifiedPower(a, nodes_[b].value) : noExpr;
    case Op::Select: return simplifiedSelection(a, b, c);
    default: return noExpr;
  }
}

Expr Graph::simplifiedSelection(Expr condition, Expr ifTrue, Expr ifFalse) const {
  if (is(condition, 0)) return ifFalse;
  return ifTrue == ifFalse || nodes_[condition].op == Op::Number ? ifTrue : noExpr;
}

Expr Graph::simplifiedPower(Expr base, double exponent) {
  constexpr double highestUnrolled = 8;
  if (exponent == 0.5) return make(Op::Sqrt, base);
  if (exponent != std::floor(exponent) || std::abs(exponent) > highestUnrolled) return noExpr;
  Expr product = number(1);
  for (int i = 0; i < static_cast<int>(std::abs(exponent)); ++i) product = multiply(product, base);
  return exponent < 0 ? divide(number(1), product) : product;
}

std::vector<Expr> Graph::reachable(const std::vector<Expr>& roots,
                                   const std::function<bool(Expr)>& stopsAt) const {
  std::vector<bool> needed(size());
  for (const Expr root : roots) needed[root] = true;
  std::vector<Expr> result;
  for (Expr expr = size(); expr-- > 0;) {
    if (!needed[expr]) continue;
    result.push_back(expr);
    if (stopsAt && stopsAt(expr)) continue;
    for (const Expr argument : nodes_[expr].arguments) {
      if (argument != noExpr) needed[argument] = true;
    }
  }
  std::ranges::reverse(result);
  return result;
}

std::vector<Expr> Graph::rewrite(const std::vector<Expr>& roots, const std::function<Expr(Expr)>& rule) {
  std::vector<Expr> rebuilt(size());
  const auto lookUp = [&](Expr expr) { return expr == noExpr ? noExpr : rebuilt[expr]; };
  for (const Expr expr : reachable(roots)) {
    const Node node = nodes_[expr];
    const auto [a, b, c] = node.arguments;
    rebuilt[expr] = rule(node.isLeaf() ? expr : make(node.op, lookUp(a), lookUp(b), lookUp(c)));
  }
  std::vector<Expr> result(roots.size());
  std::ranges::transform(roots, result.begin(), lookUp);
  return result;
}

std::vector<Expr> Graph::substitute(const std::vector<Expr>& roots, Expr from, Expr to) {
  return rewrite(roots, [&](Expr expr) { return expr == from ? to : expr; });
}

}  // namespace rotorlab
