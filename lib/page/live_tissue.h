#pragma once

#include "core/simulation/experiment.h"
#include "lib/page/cell_traits.h"

namespace rotorlab {

/// The TissueData of resources/page/types.d.ts. It has the regions that the tissue starts with, and those of
/// `painted`. Throws InputError or RunError.
Json liveTissueOf(const Experiment& experiment, std::set<Label> painted, const ValuesToTry& values);

/// Base64 on one line.
std::string pageBase64(std::string_view bytes);

}  // namespace rotorlab
