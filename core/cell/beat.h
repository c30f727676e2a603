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

/// One beat of a cell on its own. The step is shortened if the cell blows up; if it does so at
/// any step, the beat has no states.
Beat recordBeat(const CellProgram& program, std::span<const double> constants,
                const std::vector<double>& start, double longestStep);

/// The largest -d(dV/dt)/dV during the beat, per ms. It limits the step of forward Euler.
double stiffnessOf(const CellProgram& program, std::span<const double> constants, const Beat& beat);

}  // namespace rotorlab
