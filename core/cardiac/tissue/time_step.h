#pragma once

#include "core/cardiac/tissue/stated_conduction.h"
#include "core/simulation/clock.h"

namespace rotorlab {

/// The longest step, in ms, at which diffusion and the potential's own decay are both stable in every region.
double stableStep(const TissueSetup& setup, const Parameters& parameters);

/// The most steps of this length that may be taken as one: 1 unless the run is adaptive.
int stepsInALongOne(const TissueSetup& setup, const Parameters& parameters, double step);

/// Declares solver.steps; solver.dt, which may not exceed the stable step; and the ticks. It also settles
/// what depends on the step: the diffusion that meets stated speeds, and the limit on the rows of a mesh.
Clock declareStep(ParameterReader& reader, Scenario& scenario, TissueSetup& setup, StatedConduction& stated);

}  // namespace rotorlab
