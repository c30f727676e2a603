#pragma once

#include "core/cardiac/shapes/shapes.h"
#include "core/cardiac/stepping/tissue_setup.h"

namespace rotorlab {

/// Declares each given `fields.NAME`, and adds its file's array to the domain's fields. Throws InputError.
void declareNamedFields(ParameterReader& reader, Scenario& scenario, Domain& domain,
                        const ShapeReaders& readers);

/// Declares each given `spatial.KEY`, and puts its factors into the setup, whose domain and regions are
/// ready. Throws InputError.
void declareSpatialFactors(ParameterReader& reader, Scenario& scenario, TissueSetup& setup,
                           const ShapeReaders& readers, std::vector<std::string>& notices);

}  // namespace rotorlab
