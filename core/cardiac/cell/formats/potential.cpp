#include "core/cardiac/cell/formats/potential.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/cardiac/cell/formats/cell_roles.h"
#include "core/cardiac/cell/model/algebra.h"
#include "core/cardiac/cell/model/evaluator.h"

namespace rotorlab {
namespace {

/// With the gates held, currents are nearly straight over 2 mV. Those of a potential that runs from 0 to 1 go
/// through their whole range over two of its units.
bool bendsWithinTwoUnits(const CellModel& model) {
  const auto rateAt = [&](double rise) {
    return valueAtStart(model, model.rates[0], model.states[0].value + rise);
  };
  const double low = rateAt(0);
  const double middle = rateAt(1);
  const double high = rateAt(2);
  return std::abs(low - 2 * middle + high) >
         0.1 * std::max({std::abs(low), std::abs(middle), std::abs(high)});
}

/// Of the states in which the potential is linear, the one that adds most to it, since recovering that one
/// from the potential loses the fewest digits.
std::optional<std::pair<std::size_t, Linear>> replaceableState(CellModel& model, Expr formula) {
  std::optional<std::pair<std::size_t, Linear>> best;
  double largest = -1;
  for (const std::size_t state : statesIn(model.graph, formula)) {
    const std::optional<Linear> line = asLinear(model.graph, formula, model.graph.leaf(Op::State, state));
    if (!line || model.graph[line->slope].level > Level::Uniform) continue;
    const double slope = valueAtStart(model, line->slope, 0);
    const double share = std::abs(slope * model.states[state].value);
    if (!std::isnormal(slope) || share <= largest) continue;
    largest = share;
    best = {state, *line};
  }
  return best;
}

}  // namespace

double valueAtStart(const CellModel& model, Expr expr, double first) {
  Evaluator evaluator(model.graph, {expr});
  evaluator.setUniforms(model.defaultConstants(), 0);
  for (std::size_t i = 0; i < model.states.size(); ++i)
    evaluator.input(Op::State, i)[0] = i == 0 ? first : model.states[i].value;
  evaluator.run();
  return evaluator.output(0)[0];
}

PotentialScale scaleOfPotential(CellModel& model, const std::vector<Expr>& candidates) {
  const CellVariable& potential = model.states[0];
  const double rest = potential.value;
  const std::optional<double> volts = sizeOfUnit(potential.unit, "V");
  const PotentialScale byUnit{.factor = volts.value_or(1e-3) == 1e-3 ? 1 : 1000 * volts.value_or(1e-3)};
  // A potential that starts near zero may run from 0 to 1, whatever unit it claims, unless it is the only
  // state, as in a passive cable.
  if (volts && (std::abs(byUnit.toMillivolts(rest)) > 2 || model.states.size() == 1)) return byUnit;
  for (const Expr candidate : candidates) {
    const std::optional<Linear> line = asLinear(model.graph, candidate, model.graph.leaf(Op::State, 0));
    if (!line) continue;
    const PotentialScale scale{valueAtStart(model, line->offset, 0), valueAtStart(model, line->slope, 0)};
    if (scale.factor > 0 && scale.toMillivolts(rest) < -35) return scale;
  }
  if (volts && !bendsWithinTwoUnits(model)) return byUnit;
  if (rest > -0.11 && rest < -0.035) return {.factor = 1000};
  if (std::abs(rest) >= 2) return {};
  if (volts) {
    model.notices.push_back(fmt::format(
        "The potential {} is declared in {}, but starts near 0 and behaves as if it ran from 0 to "
        "1. It is shown as -80 + 100 times its value, in mV.",
        potential.name, potential.unit));
  }
  return {-80, 100};
}

bool makePotentialAState(CellModel& model, Expr formula, CellVariable potential,
                         std::map<std::string, Expr>& formulas) {
  Graph& graph = model.graph;
  const auto replaced = replaceableState(model, formula);
  const auto isOfTime = [&](Expr part) { return graph[part].op == Op::Time || graph[part].op == Op::Pace; };
  if (!replaced || std::ranges::any_of(graph.reachable({formula}), isOfTime)) return false;
  const std::size_t old = replaced->first;
  const Linear line = replaced->second;
  potential.value = valueAtStart(model, formula, model.states[0].value);
  Expr rate = graph.number(0);
  for (const std::size_t state : statesIn(graph, formula)) {
    const Expr slope = derivativeOf(graph, formula, graph.leaf(Op::State, state));
    rate = graph.add(rate, graph.multiply(slope, model.rates[state]));
  }
  model.rates[old] = rate;
  model.states[old] = std::move(potential);
  std::swap(model.rates[0], model.rates[old]);
  std::swap(model.states[0], model.states[old]);

  std::vector<Expr*> places;
  places.reserve(model.rates.size() + formulas.size() + 1);
  for (Expr& expr : model.rates) places.push_back(&expr);
  for (auto& entry : formulas) places.push_back(&entry.second);
  if (model.stimulus != noExpr) places.push_back(&model.stimulus);
  std::vector<Expr> roots(places.size());
  std::ranges::transform(places, roots.begin(), [](const Expr* place) { return *place; });
  // A spare index stands for the potential until the first state has moved out of its way.
  const Expr spare = graph.leaf(Op::State, model.states.size());
  const Expr first = graph.leaf(Op::State, 0);
  const Expr freed = graph.leaf(Op::State, old);
  roots = graph.substitute(roots, formula, spare);
  roots = graph.substitute(roots, freed, graph.divide(graph.subtract(spare, line.offset), line.slope));
  roots = graph.substitute(graph.substitute(roots, first, freed), spare, first);
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = roots[i];
  return true;
}

}  // namespace rotorlab
