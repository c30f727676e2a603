#include "core/cardiac/cell/compiler/implicit_step.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/cardiac/cell/model/algebra.h"

namespace rotorlab {
namespace {

/// The entries of a matrix row that are not zero, by column.
using SparseRow = std::map<std::size_t, Expr>;

/// The weight of a column, times the step. With z = -dt slope, the weight rises from 1/2 to 1 such that a
/// state on its own decays by 1 / (1 + z + z²/2 + z³/6), which is near exp(-z). Where the state does not
/// decay, or its slope is not a number, the weight is 0.
Expr weightedStep(Graph& graph, Expr slope) {
  const Expr zero = graph.number(0);
  const Expr step = graph.leaf(Op::Step);
  const Expr z = graph.make(Op::Negate, graph.multiply(step, slope));
  const Expr above = graph.add(graph.number(3), z);
  const Expr below = graph.add(graph.multiply(z, above), graph.number(6));
  const Expr weight = graph.subtract(graph.number(1), graph.divide(above, below));
  return graph.make(Op::Select, graph.make(Op::Less, slope, zero), graph.multiply(step, weight), zero);
}

/// A slope may be infinite where its rate is not, as that of a root is at 0.
Expr finiteOrZero(Graph& graph, Expr slope) {
  if (graph[slope].level != Level::Varying) return slope;
  const Expr size = graph.make(Op::Abs, slope);
  const Expr isFinite = graph.make(Op::Less, size, graph.number(1e30));
  return graph.make(Op::Select, isFinite, slope, graph.number(0));
}

/// The rows of 1 - dt W, without the columns that are those of the unit matrix.
std::vector<SparseRow> stepMatrixOf(Graph& graph, const std::vector<Expr>& rates,
                                    const std::vector<StiffState>& stiff) {
  std::vector<std::set<std::size_t>> needs(rates.size());
  for (std::size_t row = 0; row < rates.size(); ++row) {
    if (rates[row] != noExpr) needs[row] = statesIn(graph, rates[row]);
  }
  std::vector<std::size_t> groups(rates.size());
  for (const StiffState& state : stiff) groups[state.index] = state.group;
  std::vector<SparseRow> matrix(rates.size());
  for (const auto& [column, isInChain, group] : stiff) {
    const Expr state = graph.leaf(Op::State, column);
    const Expr step =
        isInChain ? graph.leaf(Op::Step) : weightedStep(graph, derivativeOf(graph, rates[column], state));
    for (std::size_t row = 0; row < rates.size(); ++row) {
      if (row != column && (groups[row] != group || !needs[row].contains(column))) continue;
      const Expr slope = derivativeOf(graph, rates[row], state);
      const Expr scaled = graph.multiply(step, isInChain ? slope : finiteOrZero(graph, slope));
      const Expr entry = graph.subtract(graph.number(row == column ? 1 : 0), scaled);
      if (!graph.is(entry, 0)) matrix[row][column] = entry;
    }
  }
  return matrix;
}

/// Markowitz's choice: the pivot whose elimination makes the fewest new entries, at most.
std::size_t cheapestPivot(const std::vector<SparseRow>& matrix, const std::set<std::size_t>& left) {
  return *std::ranges::min_element(left, {}, [&](std::size_t pivot) {
    const auto below =
        std::ranges::count_if(left, [&](std::size_t row) { return matrix[row].contains(pivot); });
    return (below - 1) * (std::ssize(matrix[pivot]) - 1);
  });
}

void subtractRow(Graph& graph, SparseRow& row, Expr share, const SparseRow& other) {
  for (const auto& [column, entry] : other) {
    Expr& target = row.try_emplace(column, graph.number(0)).first->second;
    target = graph.subtract(target, graph.multiply(share, entry));
  }
}

}  // namespace

// The pivots are on the diagonal. That is safe for exchanges between pools, whose matrix is diagonally
// dominant by columns once each state is scaled by its pool's volume.
std::vector<Expr> implicitIncrements(Graph& graph, const std::vector<Expr>& rates,
                                     const std::vector<StiffState>& stiff) {
  std::vector<SparseRow> matrix = stepMatrixOf(graph, rates, stiff);
  std::set<std::size_t> left;
  for (const StiffState& state : stiff) left.insert(state.index);
  std::vector<Expr> increments(rates.size(), noExpr);
  // Rows are solved from the last of this list to the first, so those that nothing depends on come first.
  std::vector<std::size_t> order;
  for (std::size_t row = 0; row < rates.size(); ++row) {
    if (matrix[row].empty()) continue;
    increments[row] = graph.multiply(graph.leaf(Op::Step), rates[row]);
    if (!left.contains(row)) order.push_back(row);
  }

  std::vector<Expr> inverses(rates.size(), graph.number(1));
  while (!left.empty()) {
    const std::size_t pivot = cheapestPivot(matrix, left);
    left.erase(pivot);
    order.push_back(pivot);
    inverses[pivot] = graph.divide(graph.number(1), matrix[pivot].at(pivot));
    matrix[pivot].erase(pivot);
    for (const std::size_t row : left) {
      if (!matrix[row].contains(pivot)) continue;
      const Expr share = graph.multiply(matrix[row].at(pivot), inverses[pivot]);
      matrix[row].erase(pivot);
      subtractRow(graph, matrix[row], share, matrix[pivot]);
      increments[row] = graph.subtract(increments[row], graph.multiply(share, increments[pivot]));
    }
  }
  for (; !order.empty(); order.pop_back()) {
    Expr& increment = increments[order.back()];
    for (const auto& [column, entry] : matrix[order.back()])
      increment = graph.subtract(increment, graph.multiply(entry, increments[column]));
    increment = graph.multiply(increment, inverses[order.back()]);
  }
  return increments;
}

}  // namespace rotorlab
