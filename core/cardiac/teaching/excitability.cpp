#include "core/cardiac/teaching/excitability.h"

#include <algorithm>
#include <cmath>

namespace rotorlab {

namespace {

/// The least value between two at which a test holds, or NaN if it fails even at the upper one.
template <typename Test>
double leastAtWhich(double low, double high, double precision, const Test& holds) {
  if (!holds(high)) return NAN;
  while (high - low > precision) (holds((low + high) / 2) ? high : low) = (low + high) / 2;
  return high;
}

}  // namespace

Excitability::Excitability(const CellType& cells, std::vector<double> constants)
    : cells_(&cells),
      constants_(std::move(constants)),
      sample_(cells.sampleBeat(constants_)),
      plan_(cells.cablePlan(constants_, 0.35)) {}

SingleCell Excitability::cellAt(std::vector<double> state) const {
  return {cells_->singleCellProgram(), constants_, std::move(state), plan_.step};
}

std::size_t Excitability::gate() {
  constexpr double upstroke = 3;  // ms
  if (gate_) return *gate_;
  gate_ = 0;
  if (std::isnan(shape().duration)) return 0;
  // Each state in turn gets the value that it has at the end of a beat, in a cell that is otherwise rested.
  const std::vector<double>& spent =
      sample_->beat.states.at(static_cast<std::size_t>(shape().duration / sample_->beat.interval));
  double weakest = HUGE_VAL;
  for (std::size_t index = 1; index < spent.size(); ++index) {
    std::vector<double> state = cells_->model().initialState();
    state[index] = spent[index];
    SingleCell cell = cellAt(excitedState(cells_->singleCellProgram(), constants_, state));
    for (int step = 0; step * plan_.step < upstroke; ++step) cell.advance();
    if (cell.millivolts() < weakest) gate_ = index;
    weakest = std::fmin(weakest, cell.millivolts());
  }
  return *gate_;
}

/// When a wave gets to a share of a cable whose cells all start in one state; NaN if it does not.
double Excitability::arrivalAt(double share, const std::vector<double>& state) const {
  constexpr double patience = 70;  // ms
  constexpr double fired = -30;
  Cable cable(cells_->singleCellProgram(), constants_, state, plan_);
  const auto watched = static_cast<std::size_t>(share * static_cast<double>(cable.nodes()));
  cable.stimulate();
  for (int step = 0; step * plan_.step < patience; ++step) {
    const double before = cable.millivolts(watched);
    cable.advance();
    if (before < fired && cable.millivolts(watched) >= fired) return step * plan_.step;
  }
  return NAN;
}

/// One for each millisecond, until long after the beat.
std::vector<std::vector<double>> Excitability::statesAfterUpstroke() const {
  constexpr int furtherRest = 250;
  const Beat& beat = sample_->beat;
  std::vector<std::vector<double>> states;
  for (std::size_t sample = 0; sample < beat.states.size();
       sample = static_cast<std::size_t>(static_cast<double>(states.size()) / beat.interval))
    states.push_back(beat.states[sample]);
  SingleCell cell = cellAt(states.back());
  for (int time = 1, step = 0; time <= furtherRest; ++time) {
    for (; step * plan_.step < time; ++step) cell.advance();
    states.push_back(cell.state());
  }
  return states;
}

const Excitability::Recovery& Excitability::recovery() {
  if (recovery_) return *recovery_;
  Recovery& found = recovery_.emplace(Recovery{});
  if (gate() == 0) return found;
  const std::vector<std::vector<double>> states = statesAfterUpstroke();
  const double first = leastAtWhich(
      shape().duration / 2, static_cast<double>(states.size() - 1), 1,
      [&](double time) { return !std::isnan(arrivalAt(0.5, states[static_cast<std::size_t>(time)])); });
  if (std::isnan(first)) return found;
  auto state = states.begin() + static_cast<std::ptrdiff_t>(first);
  found.level = (*state)[gate()];
  found.endOfAbsolute = first - shape().duration;
  const double rested = states.back()[gate()];
  while (state + 1 != states.end() && ((*state)[gate()] - found.level) / (rested - found.level) < recovered)
    ++state;
  found.endOfRelative = static_cast<double>(state - states.begin()) - shape().duration;
  found.rested = rested;
  found.speed = 0.4 * plan_.length / (arrivalAt(0.8, states.back()) - arrivalAt(0.4, states.back()));
  return found;
}

double Excitability::readiness(double value) {
  const Recovery& known = recovery();
  return (value - known.level) / (known.rested - known.level);
}

/// After a jump of the potential by so many mV, and a stimulus of so many mV/ms.
bool Excitability::fires(double jump, double strength) const {
  constexpr double patience = 80;  // ms
  SingleCell cell = cellAt(cells_->model().initialState());
  const double start = cell.millivolts();
  cell.setMillivolts(start + jump);
  for (int step = 0; step * plan_.step < patience; ++step) {
    const bool isOn = (step + 0.5) * plan_.step < stimulusLength;
    if (isOn) cell.setMillivolts(cell.millivolts() + strength * plan_.step);
    cell.advance();
    if (cell.millivolts() > stimulusCeiling + 10) return true;
    if (!isOn && cell.millivolts() < start + 2) break;
  }
  return false;
}

double Excitability::threshold() {
  const CellModel& model = cells_->model();
  const double start = model.potential.toMillivolts(model.states[0].value);
  if (!threshold_)
    threshold_ =
        start + leastAtWhich(0, stimulusCeiling - start, 0.2, [&](double jump) { return fires(jump, 0); });
  return *threshold_;
}

double Excitability::thresholdStrength() {
  constexpr double strongest = 30;  // More would push any cell to the level that counts as firing.
  if (!thresholdStrength_)
    thresholdStrength_ =
        leastAtWhich(0, strongest, 0.05, [&](double strength) { return fires(0, strength); });
  return *thresholdStrength_;
}

Excitability& RegionExcitability::of(Label region) {
  const std::vector<double>& constants = constants_->at(region);
  if (known_.contains(region) && known_.at(region).constants() != constants) known_.erase(region);
  return known_.try_emplace(region, *setup_->regions.at(region).cells, constants).first->second;
}

}  // namespace rotorlab
