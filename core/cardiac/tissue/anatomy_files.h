#pragma once

#include "core/cardiac/anatomy/region_map.h"

// The tissue as it is solved, for checking an import: each site's region, the label that its file gave it,
// its fibre, and the fields that formulas can use. Regions have the numbers of their labels.
namespace rotorlab {

void declareAnatomyFile(ParameterReader& reader);
bool writesAnatomy(const Parameters& parameters);

/// With a sample in the middle of each site.
Cubes anatomyOnGrid(const RegionMap& regions);
MeshArrays anatomyOnMesh(const RegionMap& regions);

}  // namespace rotorlab
