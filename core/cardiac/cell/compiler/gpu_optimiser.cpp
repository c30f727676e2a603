#include "core/cardiac/cell/compiler/gpu_optimiser.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include <functional>
#include "core/cardiac/cell/model/algebra.h"

namespace rotorlab {

namespace {

/// exp(offset + slope * potential)
struct Exponential {
  double offset = 0;
  double slope = 0;
};

std::optional<Exponential> asExponential(Graph& graph, Expr expr) {
  const Node node = graph[expr];
  if (node.op != Op::Exp || node.level != Level::Potential) return std::nullopt;
  const std::optional<Linear> line = asLinear(graph, node.arguments[0], graph.leaf(Op::State, 0));
  if (!line || graph[line->offset].op != Op::Number || graph[line->slope].op != Op::Number)
    return std::nullopt;
  return Exponential{graph[line->offset].value, graph[line->slope].value};
}

Expr withoutExponentialDivisor(Graph& graph, Expr expr) {
  const Node node = graph[expr];
  if (node.op != Op::Divide || graph[node.arguments[1]].op != Op::Exp) return expr;
  const Expr exponent = graph.make(Op::Negate, graph[node.arguments[1]].arguments[0]);
  return graph.multiply(node.arguments[0], graph.make(Op::Exp, exponent));
}

std::vector<Expr> withSharedExponentials(Graph& graph, const std::vector<Expr>& roots, PotentialScale scale) {
  // A shared exponential is split into two factors, and each must stay within the range of single precision.
  const double farthest = std::max(std::abs(scale.fromMillivolts(-250)), std::abs(scale.fromMillivolts(250)));
  const auto canShare = [&](Exponential term) {
    return std::abs(term.slope) * farthest < 80 && std::abs(term.offset) < 25;
  };
  std::set<double> slopes;
  for (const Expr expr : graph.reachable(roots)) {
    if (const auto term = asExponential(graph, expr); term && canShare(*term)) slopes.insert(term->slope);
  }
  const auto power = [&](Exponential term) {
    const Expr scaled =
        graph.multiply(graph.number(term.slope * std::numbers::log2e), graph.leaf(Op::State, 0));
    return graph.make(Op::Power, graph.number(2),
                      graph.add(graph.number(term.offset * std::numbers::log2e), scaled));
  };
  const std::function<Expr(double)> shared = [&](double slope) {
    if (slope == 0 || !slopes.contains(slope / 2)) return power({0, slope});
    const Expr root = shared(slope / 2);
    return graph.multiply(root, root);
  };
  return graph.rewrite(roots, [&](Expr expr) {
    const std::optional<Exponential> term = asExponential(graph, expr);
    if (!term) return expr;
    return canShare(*term) ? graph.multiply(graph.number(std::exp(term->offset)), shared(term->slope))
                           : power(*term);
  });
}

/// The other factor, if `expr` is a product with `factor`.
Expr cofactor(const Graph& graph, Expr expr, Expr factor) {
  const auto [a, b, c] = graph[expr].arguments;
  if (graph[expr].op != Op::Multiply || (a != factor && b != factor)) return noExpr;
  return a == factor ? b : a;
}

/// a w + (b w) y becomes (a + b y) w.
Expr withWeightOutside(Graph& graph, Expr expr) {
  const Node sum = graph[expr];
  for (std::size_t side = 0; side < 4 && sum.op == Op::Add; ++side) {
    const Node gain = graph[sum.arguments[side / 2]];
    const Node decay = graph[sum.arguments[1 - side / 2]];
    if (gain.op != Op::Multiply || decay.op != Op::Multiply || graph[decay.arguments[0]].op != Op::State)
      continue;
    const Expr weight = gain.arguments[side % 2];
    const Expr slope = cofactor(graph, decay.arguments[1], weight);
    if (slope != noExpr)
      return graph.multiply(
          weight, graph.add(gain.arguments[1 - side % 2], graph.multiply(slope, decay.arguments[0])));
  }
  return expr;
}

/// Splits a product into its literal factor and the rest.
std::pair<double, Expr> partsOf(const Graph& graph, Expr expr) {
  const Node node = graph[expr];
  for (std::size_t side = 0; side < 2 && node.op == Op::Multiply; ++side) {
    if (graph[node.arguments[side]].op == Op::Number)
      return {graph[node.arguments[side]].value, node.arguments[1 - side]};
  }
  return {1, expr};
}

/// Moves literal factors to the outside of a product. There they can be multiplied together, or become part
/// of a multiply-add.
Expr withLiteralOutside(Graph& graph, Expr expr) {
  const Node node = graph[expr];
  if ((node.op != Op::Multiply && node.op != Op::Divide) || node.level != Level::Potential) return expr;
  auto [factor, left] = partsOf(graph, node.arguments[0]);
  auto [other, right] =
      node.op == Op::Multiply ? partsOf(graph, node.arguments[1]) : std::pair(1.0, node.arguments[1]);
  factor *= other;
  // Without its literal, a product of exponentials could overflow.
  const bool isScaling = graph[left].level <= Level::Uniform || graph[right].level <= Level::Uniform;
  const bool isModerate = std::abs(factor) > 1e-15 && std::abs(factor) < 1e15;
  if ((node.op == Op::Multiply && !isScaling) || !isModerate) return expr;
  if (node.op == Op::Divide) return graph.multiply(graph.number(factor), graph.divide(left, right));
  if (graph[right].level <= Level::Uniform) std::swap(left, right);
  return graph.multiply(graph.multiply(graph.number(factor), left), right);
}

}  // namespace

CellProgram optimisedForGpu(CellProgram program) {
  Graph& graph = program.graph;
  const auto apply = [&](Expr (*rule)(Graph&, Expr)) {
    program.next = graph.rewrite(program.next, [&](Expr expr) { return rule(graph, expr); });
  };
  apply(withWeightOutside);
  apply(withoutExponentialDivisor);
  program.next = withSharedExponentials(graph, program.next, program.potential);
  apply(withLiteralOutside);
  return program;
}

}  // namespace rotorlab
