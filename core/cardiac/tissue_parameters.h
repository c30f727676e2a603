#pragma once

#include "core/simulation/parameter.h"

// Parameters that sheets and solid tissue have in common.
namespace rotorlab {

/// Begins the group "Tissue".
void declareDiffusion(ParameterReader& reader);

double declareFibreAngle(ParameterReader& reader, bool live);
bool declareDoublePrecision(ParameterReader& reader);

/// For SimulationKind::dependsOn.
bool dependsOnCellOrSpacing(const std::string& key, const std::string& changed);

}  // namespace rotorlab
