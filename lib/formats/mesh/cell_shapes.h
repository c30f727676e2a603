#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/mesh/mesh.h"

namespace rotorlab {

/// The cells that mesh files have. Their corners are in VTK's order, which Gmsh shares.
enum class CellShape : std::uint8_t {
  Vertex,
  Line,
  Polyline,
  Triangle,
  Quadrilateral,
  Pixel,
  Polygon,
  Strip,
  Tetrahedron,
  Pyramid,
  Wedge,
  Hexahedron,
  Voxel
};

struct CellFacts {
  const char* plural;
  int dimension;
  std::size_t corners;  ///< The least number, if it may have any.
  bool hasAnyNumber = false;
};

const CellFacts& factsOf(CellShape shape);

/// Appends the lines, triangles or tetrahedra that fill a cell. Each face is fanned from its lowest node, and
/// a solid is made of cones from its lowest node to the faces that lack it. Two cells therefore cut the face
/// between them alike. A piece that has a node twice, as in a collapsed cell, has no size and is not made.
void cutIntoSimplices(CellShape shape, std::span<const std::int32_t> corners, std::vector<Element>& elements);

}  // namespace rotorlab
