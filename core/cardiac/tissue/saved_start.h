#pragma once

#include "core/cardiac/shapes/shapes.h"
#include "core/cardiac/stepping/tissue_solver.h"

namespace rotorlab {

// A tissue that starts with the cells' states of another run's checkpoint.

void declareSavedStart(ParameterReader& reader);

/// Reads the file of tissue.start_from into the setup, which has its regions by then. Throws InputError.
void readSavedStart(ParameterReader& reader, Scenario& scenario, TissueSetup& setup,
                    const ShapeReaders& readers);

/// Spatial factors are the new run's own, and no node has fired yet.
void writeSavedStart(const TissueSetup& setup, const RegionMap& regions, TissueSolver& solver);

}  // namespace rotorlab
