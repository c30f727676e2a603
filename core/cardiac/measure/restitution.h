#pragma once

#include "core/cardiac/cell/cell_type.h"
#include "core/simulation/simulation.h"

namespace rotorlab {

void declareRestitution(ParameterReader& reader);

/// Duration and velocity against the diastole before, in a short fibre of these cells on the host, by the
/// S1-S2 and the dynamic protocol. The cells must outlive the studies. Any lines of a summary after its first
/// are warnings.
std::vector<Study> restitutionStudies(const CellType& cells);

}  // namespace rotorlab
