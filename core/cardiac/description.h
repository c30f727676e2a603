#pragma once

#include "core/cell/beat.h"
#include "core/simulation/simulation.h"

namespace rotorlab {

/// The fields, columns, actions and tools that sheets and solid tissue have in common.
Description describeTissue(const CellModel& model, const Grid& grid, const Clock& clock, const Beat& beat);

}  // namespace rotorlab
