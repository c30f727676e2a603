#pragma once

#include "core/cardiac/tissue/stated_conduction.h"
#include "core/simulation/clock.h"

namespace rotorlab {

/// The largest diffusion along the fibres, in a region with this share of tissue.diffusion.
double fastestAlong(const TissueSetup& setup, const Parameters& parameters, double conductivity);
/// The fastest rate, per ms, at which such diffusion flattens any pattern on a grid.
double fastestOnGrid(const Domain& domain, double along, double anisotropy);

/// See SampleBeat::stiffness. Constants that vary in space are tried at both ends of their ranges.
double stiffnessOfRegion(const TissueRegion& region, const Parameters& parameters);

/// The longest step, in ms, at which diffusion and the potential's own decay are both stable in every region.
double stableStep(const TissueSetup& setup, const Parameters& parameters);

/// Declares solver.dt, which may not exceed the stable step, and the ticks. It also settles what depends on
/// the step: the diffusion that meets stated speeds, and the limit on the rows of a mesh.
Clock declareStep(ParameterReader& reader, TissueSetup& setup, StatedConduction& stated,
                  std::vector<std::string>& notices);

}  // namespace rotorlab
