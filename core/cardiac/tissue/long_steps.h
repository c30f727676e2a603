#pragma once

#include "core/cardiac/stepping/tissue_setup.h"
#include "core/simulation/scenario.h"

// Whether a tissue takes the adaptive steps of core/cardiac/stepping, and how long its long ones may be.
namespace rotorlab {

/// In ms: the default of solver.dt with adaptive steps, unless the cells need a shorter one.
inline constexpr double usualShortStep = 0.02;

/// Declares solver.steps, and returns whether they are adaptive.
bool declareAdaptiveSteps(ParameterReader& reader, const TissueSetup& setup, const Scenario& scenario);

/// Fills in TissueSetup::fastNodes, and what goes with them, from the coupling at the start.
void findFastNodes(TissueSetup& setup, const Coupling& coupling, const Parameters& parameters);

/// For TissueSettings::longSteps. They are all 1 unless the run is adaptive.
std::map<Label, int> stepsInALongOne(const TissueSetup& setup, const Parameters& parameters, double step);

}  // namespace rotorlab
