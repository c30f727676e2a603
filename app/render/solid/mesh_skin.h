#pragma once

#include "app/render/solid/solid_mesh.h"

// What is drawn of a solid that is a mesh. `box` is the grid in whose layers it is cut.
namespace rotorlab {

/// The boundary of the tetrahedra, the triangles, and a tube for each line, as far as a cut leaves them; and
/// the face of the cut.
SolidMesh skinOfMesh(const Grid& box, const Solid& solid, const VoxelRange& visible);

/// Where planes pass through the tetrahedra.
SolidMesh slicesOfMesh(const Grid& box, const Solid& solid, const std::vector<Plane>& planes);

inline double tubeRadiusOf(const Solid& solid) {
  return solid.radius / 200;
}

/// Two directions at right angles to this one and to each other.
std::array<glm::dvec3, 2> sidesOf(glm::dvec3 direction);

}  // namespace rotorlab
