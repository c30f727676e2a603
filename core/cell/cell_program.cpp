#include "core/cell/cell_program.h"

#include <algorithm>

#include "core/cell/algebra.h"
#include "core/support/errors.h"

namespace rotorlab {
namespace {

/// Wide enough for single precision to be good at its edges, and narrow enough to be straight.
constexpr double halfGapInMillivolts = 0.1;

std::optional<Linear> asGate(Graph& graph, Expr rate, Expr state) {
  const std::optional<Linear> form = asLinear(graph, rate, state);
  if (!form || graph.is(form->slope, 0)) return std::nullopt;
  if (std::max(graph[form->offset].level, graph[form->slope].level) > Level::Potential) return std::nullopt;
  return form;
}

/// Written as an increment, so that single precision keeps the small changes of a slow gate.
Expr rushLarsenIncrement(Graph& graph, Expr offset, Expr slope, Expr state) {
  const Expr step = graph.leaf(Op::Step);
  const Expr weight = graph.multiply(step, graph.make(Op::Exprel, graph.multiply(slope, step)));
  const Expr gain = graph.multiply(offset, weight);
  return graph.add(gain, graph.multiply(graph.multiply(slope, weight), state));
}

}  // namespace

bool CellProgram::uses(Op op, std::size_t index) const {
  return std::ranges::any_of(graph.reachable(next),
                             [&](Expr expr) { return graph[expr].op == op && graph[expr].index == index; });
}

CellProgram compileCell(const CellModel& model, Scheme scheme, Surroundings surroundings) {
  CellProgram program{.graph = model.graph, .potential = model.potential};
  Graph& graph = program.graph;
  const Expr step = graph.leaf(Op::Step);
  const Expr pace = graph.leaf(Op::Pace);
  const std::vector<Expr> rates = surroundings == Surroundings::Tissue
                                      ? graph.substitute(model.rates, pace, graph.number(0))
                                      : model.rates;
  const double halfGap = halfGapInMillivolts / model.potential.factor;

  for (std::size_t index = 0; index < rates.size(); ++index) {
    const Expr state = graph.leaf(Op::State, index);
    const auto gate =
        index > 0 && scheme == Scheme::RushLarsen ? asGate(graph, rates[index], state) : std::nullopt;
    Expr increment = noExpr;
    if (gate) {
      const std::vector<Expr> parts = regroupProducts(graph, {gate->offset, gate->slope}, halfGap);
      increment = rushLarsenIncrement(graph, parts[0], parts[1], state);
    } else {
      increment = regroupProducts(graph, {graph.multiply(step, rates[index])}, halfGap)[0];
    }
    program.gates.push_back(gate.has_value());
    program.next.push_back(graph.add(state, increment));
  }
  program.next = liftSelections(graph, program.next);

  if (surroundings == Surroundings::Tissue && program.uses(Op::Time)) {
    throw InputError(
        model.origin,
        "the equations depend on time itself, which a cell in tissue cannot. If that is its stimulus, "
        "drive the stimulus from a variable with 'bind pace'.");
  }
  return program;
}

}  // namespace rotorlab
