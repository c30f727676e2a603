#pragma once

#include "core/cardiac/shapes/shapes.h"
#include "core/cardiac/stepping/tissue_setup.h"
#include "core/simulation/description.h"

// What a tissue gains when it is a heart: a level of detail, a conduction system and an ECG.
namespace rotorlab {

/// Declares heart.detail, which gives many later keys other defaults. Only the built-in heart has it unasked.
void declareHeartDetail(ParameterReader& reader);

/// Fills in the setup's network and body, if it is to have them. The domain must have its regions. Throws
/// InputError.
void declareHeart(ParameterReader& reader, Scenario& scenario, Domain& domain, TissueSetup& setup,
                  const ShapeReaders& readers);

/// Adds the outputs, the actions and the views of those.
void describeHeart(Description& description, const TissueSetup& setup);

}  // namespace rotorlab
