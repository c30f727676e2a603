#pragma once

#include "core/tissue/tissue_solver.h"

namespace rotorlab {

/// Gives a node the initial state of its region's cells.
void putAtRest(TissueState& state, std::size_t node, const CellModel& model);

TissueState restingState(const TissueSetup& setup, const Coupling& coupling);

/// As tissue.start says. Regions with another model than the main one start at rest.
TissueState startingState(const TissueSetup& setup, const Coupling& coupling, const Parameters& parameters);

}  // namespace rotorlab
