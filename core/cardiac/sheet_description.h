#pragma once

#include "core/cell/beat.h"
#include "core/simulation/simulation.h"

namespace rotorlab {

/// The outputs, actions, tools and buttons of a sheet. The beat gives the range of each field.
Description describeSheet(const CellModel& model, const Grid& grid, const Clock& clock, const Beat& beat);

}  // namespace rotorlab
