#pragma once

#include "core/cardiac/stepping/tissue_setup.h"

namespace rotorlab {

/// Declares where the regions are, and relabels the domain; then each region's conductivity and cells. The
/// border zone always exists, since it can be painted. `main` are the tissue's own cells. Throws InputError.
std::map<Label, TissueRegion> declareRegions(ParameterReader& reader, Scenario& scenario, Domain& domain,
                                             const std::shared_ptr<const CellType>& main,
                                             std::vector<std::string>& notices);

double anisotropyOf(const TissueSetup& setup, Label region, const Parameters& parameters);

/// By label, as shares of tissue.diffusion.
std::vector<double> conductivitiesOf(const TissueSetup& setup, const Parameters& parameters);

}  // namespace rotorlab
