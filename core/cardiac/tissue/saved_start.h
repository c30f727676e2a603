#pragma once

#include "core/cardiac/shapes/shapes.h"
#include "core/cardiac/stepping/tissue_solver.h"

namespace rotorlab {

// A tissue that starts with the cells' states of another run's checkpoint.

/// Declares tissue.start_from, and reads it into the setup. Throws InputError.
void declareSavedStart(ParameterReader& reader, Scenario& scenario, TissueSetup& setup,
                       const ShapeReaders& readers);

/// Spatial factors are the new run's own, and no node has fired yet.
void writeSavedStart(const TissueSetup& setup, const RegionMap& regions, TissueSolver& solver);

}  // namespace rotorlab
