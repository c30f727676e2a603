#pragma once

#include <span>
#include <vector>

#include "core/cell/cell_program.h"

namespace rotorlab {

/// The states of a cell from one upstroke to the next, at even intervals.
struct Beat {
  std::vector<std::vector<double>> states;
  double interval = 0;  ///< ms
};

struct BeatPlan {
  int beats = 1;             ///< The last one is recorded.
  double diastole = 40;      ///< ms from repolarisation to the next stimulus.
  double longestStep = 0.02;  ///< ms; it is shortened if the cell blows up.
};

/// Has no states if the cell blows up at any step.
Beat recordBeat(const CellProgram& program, std::span<const double> constants, const std::vector<double>& start,
                const BeatPlan& plan);

/// The largest -d(dV/dt)/dV during the beat, per ms. It limits the step of forward Euler.
double stiffnessOf(const CellProgram& program, std::span<const double> constants, const Beat& beat);

}  // namespace rotorlab
