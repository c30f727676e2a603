#include "core/cardiac/cell/beat.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/cardiac/cell/adaptive_cell.h"
#include "core/cardiac/cell/single_cell.h"
#include "core/support/errors.h"

namespace rotorlab {

namespace {

constexpr double beatSampleInterval = 0.1;

/// `advance` takes the cell to its next sample.
template <typename Cell, typename Advance>
Beat sampledBeat(Cell& cell, double interval, double longestBeat, Advance advance) {
  constexpr double repolarisedAt = -70;
  constexpr double diastole = 40;
  Beat beat{.interval = interval};
  for (double resting = 0; resting < diastole;) {
    beat.states.push_back(cell.state());
    advance();
    if (!(std::abs(cell.millivolts()) < 200)) return {};
    if (static_cast<double>(beat.states.size()) * beat.interval > longestBeat) break;
    resting = cell.millivolts() < repolarisedAt ? resting + beat.interval : 0;
  }
  return beat;
}

}  // namespace

std::vector<double> excitedState(const CellProgram& program, std::span<const double> constants,
                                 std::vector<double> state) {
  state[0] = program.potential.fromMillivolts(stimulusCeiling);
  if (!program.hasImplicitPotential) return state;
  // The potential is held for 0.1 ms, so that those which are tied to it follow.
  SingleCell cell(program, constants, std::move(state), 0.002);
  for (int step = 0; step < 50; ++step) {
    cell.advance();
    cell.setMillivolts(stimulusCeiling);
  }
  return cell.state();
}

Beat tryBeat(SingleCell cell, double step, double longestBeat) {
  const long stepsPerSample = std::max(1L, std::lround(beatSampleInterval / step));
  cell.setMillivolts(stimulusCeiling);
  return sampledBeat(cell, step * static_cast<double>(stepsPerSample), longestBeat, [&] {
    for (long i = 0; i < stepsPerSample; ++i) cell.advance();
  });
}

Beat adaptiveBeat(const CellModel& model, std::span<const double> constants, std::vector<double> start,
                  double longestBeat) {
  start[0] = model.potential.fromMillivolts(stimulusCeiling);
  AdaptiveCell cell(model, constants, std::move(start), Surroundings::Tissue);
  try {
    return sampledBeat(cell, beatSampleInterval, longestBeat,
                       [&] { cell.advanceTo(cell.time() + beatSampleInterval); });
  } catch (const RunError&) {
    return {};
  }
}

Beat recordBeat(const CellProgram& program, std::span<const double> constants,
                const std::vector<double>& start, double longestStep) {
  for (const double shortening : {1, 4, 16}) {
    const double step = longestStep / shortening;
    Beat beat = tryBeat(SingleCell(program, constants, excitedState(program, constants, start), step), step);
    if (!beat.states.empty()) return beat;
  }
  return {};
}

double stiffnessOf(const CellProgram& program, std::span<const double> constants, const Beat& beat) {
  if (program.hasImplicitPotential) return 0;
  // With a step of 1 ms, the slope of the next potential is 1 + d(dV/dt)/dV.
  Evaluator evaluator(program.graph, {program.explicitPotential}, 3);
  evaluator.setUniforms(constants, 1);
  const double nudge = 0.01 / program.potential.factor;
  double stiffness = 0;
  for (const std::vector<double>& state : beat.states) {
    for (std::size_t i = 0; i < state.size(); ++i) std::ranges::fill(evaluator.input(Op::State, i), state[i]);
    evaluator.input(Op::State, 0)[0] -= nudge;
    evaluator.input(Op::State, 0)[2] += nudge;
    evaluator.run();
    // The milder of the two sides, because a jump in a current is not stiffness.
    const std::span<const double> next = evaluator.output(0);
    stiffness = std::max(stiffness, 1 - std::max(next[1] - next[0], next[2] - next[1]) / nudge);
  }
  return stiffness;
}

BeatShape::BeatShape(const Beat& beat, const PotentialScale& scale) {
  const auto at = [&](std::size_t sample) { return scale.toMillivolts(beat.states[sample][0]); };
  const std::size_t samples = beat.states.size();
  for (std::size_t sample = 0; sample < samples; ++sample) {
    rest = std::fmin(rest, at(sample));
    peak = std::fmax(peak, at(sample));
    if (sample > 0) steepest = std::fmax(steepest, (at(sample) - at(sample - 1)) / beat.interval);
  }
  for (std::size_t sample = 1; sample < samples && std::isnan(duration); ++sample) {
    const double before = at(sample - 1) - repolarised();
    if (before > 0 && at(sample) <= repolarised())
      duration = beat.interval * (static_cast<double>(sample - 1) + before / (at(sample - 1) - at(sample)));
  }
}

}  // namespace rotorlab
