#pragma once

#include <span>
#include <vector>

#include <cmath>
#include "core/cardiac/cell/compiler/cell_program.h"
#include "core/cardiac/cell/single_cell.h"

namespace rotorlab {

/// The states of a cell from one upstroke to the next, at even intervals.
struct Beat {
  std::vector<std::vector<double>> states;
  double interval = 0;  ///< ms
};

/// In mV and ms. All are NaN for a beat without states.
struct BeatShape {
  BeatShape(const Beat& beat, const PotentialScale& scale);

  double repolarised() const { return rest + 0.1 * (peak - rest); }
  /// The time that the upstroke would take at its steepest.
  double riseTime() const { return (peak - rest) / steepest; }

  double rest = NAN;
  double peak = NAN;
  double steepest = NAN;
  double duration = NAN;  ///< To 90 % repolarisation.
};

/// One beat of a cell on its own. The step is shortened if the cell blows up; if it does so at
/// any step, the beat has no states.
Beat recordBeat(const CellProgram& program, std::span<const double> constants,
                const std::vector<double>& start, double longestStep);

/// The same, with this very cell and its step.
Beat tryBeat(SingleCell cell, double step, double longestBeat = 700);

/// The same, by the adaptive solver.
Beat adaptiveBeat(const CellModel& model, std::span<const double> constants, std::vector<double> start,
                  double longestBeat);

/// The state with its potential raised to -20 mV, from which a beat starts.
std::vector<double> excitedState(const CellProgram& program, std::span<const double> constants,
                                 std::vector<double> state);

/// The largest -d(dV/dt)/dV during the beat, per ms. It limits the step of forward Euler, and is 0 for a
/// potential that steps implicitly.
double stiffnessOf(const CellProgram& program, std::span<const double> constants, const Beat& beat);

}  // namespace rotorlab
