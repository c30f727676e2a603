#pragma once

#include <functional>

#include "core/mesh/refinement.h"

// From elements to voxels and back. A voxel has the number of the grid's node at its lowest corner.
namespace rotorlab {

/// For each voxel, the element in which its centre lies, or -1. A triangle or a line takes the voxels whose
/// centres are within `reach` of it, from the tetrahedra too.
std::vector<std::int32_t> elementsOfVoxels(const Mesh& mesh, const Grid& grid, double reach);

/// Six tetrahedra for each voxel that is filled, whose sources are the voxels. It has only the nodes that
/// they use.
DerivedMesh tetrahedraOfVoxels(const Grid& grid, const std::function<bool(std::size_t voxel)>& isFilled);

}  // namespace rotorlab
