#include "core/cardiac/cell/compiler/cell_program.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/cardiac/cell/compiler/implicit_step.h"
#include "core/cardiac/cell/compiler/stiff_states.h"
#include "core/cardiac/cell/model/algebra.h"
#include "core/cardiac/cell/model/evaluator.h"
#include "core/support/errors.h"

namespace rotorlab {
namespace {

/// Half the width of the straight line that bridges a 0/0 point. It is wide enough for single precision to be
/// accurate at its ends, and narrow enough for the function to be nearly straight.
constexpr double halfGapInMillivolts = 0.1;

std::optional<Linear> asGate(Graph& graph, Expr rate, Expr state) {
  const std::optional<Linear> form = asLinear(graph, rate, state);
  if (!form || graph.is(form->slope, 0)) return std::nullopt;
  if (std::max(graph[form->offset].level, graph[form->slope].level) > Level::Potential) return std::nullopt;
  return form;
}

/// The step is written as an increment, so that single precision keeps the small changes of a slow gate.
Expr rushLarsenIncrement(Graph& graph, Expr offset, Expr slope, Expr state) {
  const Expr step = graph.leaf(Op::Step);
  const Expr weight = graph.multiply(step, graph.make(Op::Exprel, graph.multiply(slope, step)));
  const Expr gain = graph.multiply(offset, weight);
  return graph.add(gain, graph.multiply(graph.multiply(slope, weight), state));
}

/// Gives the stiff states, and those that they act on, a linearly implicit step.
void stabilise(CellProgram& program, const CellModel& model, std::vector<Expr> rates, double halfGap) {
  Graph& graph = program.graph;
  const std::vector<bool>& gates = program.gates;
  const std::vector<StiffState> stiff = stiffStatesOf(model, graph, rates, gates);
  if (stiff.empty()) return;
  program.hasImplicitPotential = stiff[0].index == 0;
  rates = regroupProducts(graph, rates, halfGap);
  for (std::size_t state = 0; state < rates.size(); ++state) {
    if (gates[state]) rates[state] = noExpr;
  }
  const std::vector<Expr> increments = implicitIncrements(graph, rates, stiff);
  for (std::size_t state = 0; state < rates.size(); ++state) {
    if (increments[state] != noExpr)
      program.next[state] = graph.add(graph.leaf(Op::State, state), increments[state]);
  }
}

/// The value that a term of time alone has for most of the time. For a stimulus, that is its value between
/// pulses.
double usualValueOf(const Graph& graph, Expr expr, const std::vector<double>& constants) {
  constexpr std::size_t samples = 401;
  Evaluator evaluator(graph, {expr}, samples);
  evaluator.setUniforms(constants, 0);
  for (std::size_t i = 0; i < samples; ++i)
    evaluator.input(Op::Time)[i] = 12.3457 * static_cast<double>(i + 1);
  evaluator.run();
  std::vector<double> values(samples);
  std::ranges::transform(evaluator.output(0), values.begin(),
                         [](double value) { return std::isnan(value) ? 0 : value; });
  std::ranges::sort(values);
  return values[samples / 2];
}

}  // namespace

std::vector<Expr> unpacedRates(const CellModel& model, Graph& graph) {
  const Expr zero = graph.number(0);
  std::vector<Expr> rates =
      graph.substitute(graph.substitute(model.rates, model.stimulus, zero), graph.leaf(Op::Pace), zero);
  // Replace each whole term that depends on time alone by its usual value.
  std::vector<bool> needsCell(graph.size());
  for (const Expr expr : graph.reachable(rates)) {
    const Node node = graph[expr];
    needsCell[expr] =
        node.op == Op::State || node.op == Op::Open ||
        std::ranges::any_of(node.arguments, [&](Expr part) { return part != noExpr && needsCell[part]; });
  }
  const auto isOfTime = [&](Expr expr) {
    return expr < needsCell.size() && !needsCell[expr] && graph[expr].level == Level::Varying;
  };
  std::vector<Expr> terms = graph.reachable(rates, isOfTime);
  std::erase_if(terms, std::not_fn(isOfTime));
  for (; !terms.empty(); terms.pop_back())
    rates = graph.substitute(rates, terms.back(),
                             graph.number(usualValueOf(graph, terms.back(), model.defaultConstants())));
  return rates;
}

bool CellProgram::uses(Op op, std::size_t index) const {
  return std::ranges::any_of(graph.reachable(next),
                             [&](Expr expr) { return graph[expr].op == op && graph[expr].index == index; });
}

CellProgram compileCell(const CellModel& model, Scheme scheme, Surroundings surroundings) {
  CellProgram program{.graph = model.graph, .potential = model.potential};
  Graph& graph = program.graph;
  const Expr step = graph.leaf(Op::Step);
  const std::vector<Expr> rates =
      surroundings == Surroundings::Tissue ? unpacedRates(model, graph) : model.rates;
  const double halfGap = halfGapInMillivolts / model.potential.factor;

  std::vector<Expr> increments(rates.size(), noExpr);
  program.gates.resize(rates.size());
  for (std::size_t index = 1; index < rates.size() && scheme == Scheme::RushLarsen; ++index) {
    const Expr state = graph.leaf(Op::State, index);
    const std::optional<Linear> gate = asGate(graph, rates[index], state);
    if (!gate || isTiedToPotential(model, graph, rates, index)) continue;
    const std::vector<Expr> parts = regroupProducts(graph, {gate->offset, gate->slope}, halfGap);
    increments[index] = rushLarsenIncrement(graph, parts[0], parts[1], state);
    program.gates[index] = true;
  }
  for (std::size_t index = 0; index < rates.size(); ++index) {
    if (increments[index] == noExpr)
      increments[index] = regroupProducts(graph, {graph.multiply(step, rates[index])}, halfGap)[0];
    program.next.push_back(graph.add(graph.leaf(Op::State, index), increments[index]));
  }
  program.explicitPotential = program.next[0];
  if (scheme == Scheme::RushLarsen) stabilise(program, model, rates, halfGap);
  program.next = liftSelections(graph, program.next);
  return program;
}

}  // namespace rotorlab
