#pragma once

#include "app/render/solid/solid_mesh.h"

// What is drawn of a solid that is a mesh. `box` is the grid round it.
namespace rotorlab {

/// The boundary of the tetrahedra, the triangles, and a tube for each line.
SolidMesh skinOfMesh(const Grid& box, const Solid& solid);

/// Where a plane, or several across the axes, pass through the tetrahedra.
SolidMesh cutThroughMesh(const Grid& box, const Solid& solid, const HalfSpace& plane);
SolidMesh slicesOfMesh(const Grid& box, const Solid& solid, const std::vector<Plane>& planes);

inline double tubeRadiusOf(const Solid& solid) {
  return solid.radius / 200;
}

}  // namespace rotorlab
