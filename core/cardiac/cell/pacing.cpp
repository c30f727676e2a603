#include "core/cardiac/cell/pacing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/cardiac/cell/adaptive_cell.h"
#include "core/cardiac/cell/single_cell.h"
#include "core/support/errors.h"
#include "core/support/memo.h"
#include "core/support/platform.h"

namespace rotorlab {
namespace {

/// The largest relative change in a beat of a cell that counts as steady.
constexpr double steadyChange = 1e-4;

/// When the potential rises through -20 mV, or NaN.
double firstUpstrokeOf(AdaptiveCell& cell, double patience) {
  constexpr double interval = 0.25;
  while (cell.time() < patience) {
    const double before = cell.millivolts();
    cell.advanceTo(cell.time() + interval);
    if (before < stimulusCeiling && cell.millivolts() >= stimulusCeiling) return cell.time();
  }
  return NAN;
}

bool needsStimuli(const CellModel& model, std::span<const double> constants) {
  const bool usesTime = std::ranges::any_of(model.graph.reachable(model.rates),
                                            [&](Expr expr) { return model.graph[expr].op == Op::Time; });
  if (!model.protocol.empty() || usesTime) return false;
  AdaptiveCell cell(model, constants, model.initialState(), Surroundings::Alone);
  return cell.millivolts() < stimulusCeiling && std::isnan(firstUpstrokeOf(cell, 1200));
}

std::string noticeOfRescue(double time) {
  return fmt::format(
      "The adaptive solver was stuck, as it is where a rate flips to and fro, so {:.0f} ms were solved in "
      "fixed steps of {} ms.",
      std::ceil(time), AdaptiveCell::rescueStep);
}

/// The state, the beats that it took, the largest relative change in the last, and the time in fixed steps.
std::vector<double> steadyStateOf(const CellModel& model, std::span<const double> constants, double period,
                                  int mostBeats) {
  AdaptiveCell cell(model, constants, model.initialState(), Surroundings::Tissue);
  double change = HUGE_VAL;
  int beats = 0;
  while (beats < mostBeats && change > steadyChange) {
    const std::vector<double> before = cell.state();
    cell.stimulate();
    cell.advanceTo(++beats * period);
    if (interrupted()) throw RunError("Interrupted.");
    change = 0;
    for (std::size_t i = 0; i < before.size(); ++i)
      change = std::max(change, std::abs(cell.state()[i] - before[i]) / (std::abs(before[i]) + 1e-6));
  }
  std::vector<double> result = cell.state();
  result.insert(result.end(), {1.0 * beats, change, cell.rescuedTime()});
  return result;
}

}  // namespace

Series paceCellAdaptively(const CellModel& model, std::span<const double> constants, double until,
                          std::vector<std::string>* notices) {
  constexpr long long rowsInABeat = 1000LL * traceRowsPerMillisecond;
  constexpr long long firstStimulusRow = 10LL * traceRowsPerMillisecond;
  const bool isStimulated = needsStimuli(model, constants);
  if (isStimulated && notices != nullptr) notices->emplace_back(noticeOfAddedPacing);
  AdaptiveCell cell(model, constants, model.initialState(), Surroundings::Alone);
  Series trace(2);
  for (long long row = 0; row == 0 || cell.time() < until; ++row) {
    cell.advanceTo(static_cast<double>(row) / traceRowsPerMillisecond);
    if (interrupted()) throw RunError("Interrupted.");
    trace.addRow({cell.time(), cell.millivolts()});
    if (isStimulated && row % rowsInABeat == firstStimulusRow) cell.stimulate();
  }
  if (cell.rescuedTime() > 0 && notices != nullptr) notices->push_back(noticeOfRescue(cell.rescuedTime()));
  return trace;
}

void prepace(CellModel& model, std::span<const double> constants, double period, int mostBeats,
             const std::string& region) {
  const std::vector<double> result =
      remembered(fmt::format("prepace {} {} {}", model.fingerprint(constants), period, mostBeats),
                 [&] { return steadyStateOf(model, constants, period, mostBeats); });
  const std::size_t states = model.states.size();
  const double highestRest = std::min(model.potential.toMillivolts(model.states[0].value), -60.0) + 25;
  for (std::size_t i = 0; i < states; ++i) model.states[i].value = result[i];
  const double potential = model.potential.toMillivolts(result[0]);
  const double beats = result[states];
  const double change = result[states + 1];
  const std::string cell = region.empty() ? "cell" : fmt::format("cell of the region '{}'", region);
  if (potential > highestRest) {
    model.notices.push_back(fmt::format(
        "The {} did not repolarise in the last beat of its pre-pacing, so it starts at {:.0f} mV and not at "
        "rest. Lengthen cell.prepace_period, check its drugs and constants, or set cell.prepace to 0.",
        cell, potential));
  } else if (change > 1 && beats > 5) {
    model.notices.push_back(
        fmt::format("After {} beats of pre-pacing, the {} still differs greatly from one beat to the next. "
                    "It may have alternans, or miss stimuli. Lengthen cell.prepace_period.",
                    beats, cell));
  } else if (change > (beats < 1000 ? 1 : 3) * steadyChange) {
    // After so many beats, a change near the limit is the solver's own noise, which more would not end.
    model.notices.push_back(fmt::format(
        "After {} beats of pre-pacing, a state of the {} still changes by {:.3g} % in a beat. Raise "
        "cell.prepace for a steady state.",
        beats, cell, 100 * change));
  }
  if (result[states + 2] > 0) model.notices.push_back(noticeOfRescue(result[states + 2]));
}

double firstSpontaneousBeat(const CellModel& model, std::span<const double> constants) {
  return remembered("spontaneous " + model.fingerprint(constants), [&] {
    AdaptiveCell cell(model, constants, model.initialState(), Surroundings::Tissue);
    return std::vector{firstUpstrokeOf(cell, 3000)};
  })[0];
}

}  // namespace rotorlab
