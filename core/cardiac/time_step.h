#pragma once

#include "core/cardiac/cell_type.h"
#include "core/simulation/clock.h"

namespace rotorlab {

/// The longest step, in ms, for forward Euler on a mode that decays at this rate, with a margin.
double stableStepFor(double fastestDecay);

/// Declares solver.dt, which may not exceed `stable`, and the ticks.
Clock declareStep(ParameterReader& reader, const CellType& cells, double stable);

/// How many steps make a tick. If that is not what it was `before` (0 at the start), it adds a notice.
int stepsPerTick(const Clock& clock, double wanted, double stable, int before,
                 std::vector<std::string>& notices);

/// The message for a potential that has left all bounds.
std::string blowUpMessage(double time, const std::string& place, double step);

}  // namespace rotorlab
