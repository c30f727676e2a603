#pragma once

#include <set>
#include "core/cardiac/stepping/tissue_setup.h"
#include "lib/results/json.h"

namespace rotorlab {

/// For each parameter that can change in a page, the values that it may take there.
using ValuesToTry = std::map<std::string, std::set<double>>;

/// What the page's teaching aids and its choice of a step need to know of a region's cells: the members
/// `gate`, `traits` and `variations` of RegionData in resources/page/types.d.ts. Finding them takes trials in
/// a cable, which would be too slow in a browser.
Json cellTraitsOf(const TissueRegion& region, const Parameters& parameters, const ValuesToTry& values);

}  // namespace rotorlab
