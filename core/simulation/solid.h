#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "core/simulation/field.h"
#include "core/simulation/scenery.h"

namespace rotorlab {

using Direction = std::array<float, 3>;

class IndexedMesh;

/// A body made of voxels or of a mesh's elements. Fields have their values on the corners. With voxels, each
/// array has an entry for each node of the grid, and a voxel uses the entry of its lowest corner. With a
/// mesh, there is a material and a fibre for each element, and a node's number is its index into fields.
struct Solid {
  enum class Material : std::uint8_t { Outside, Plain, Marked, Inert };

  std::vector<Material> materials;
  std::shared_ptr<const std::vector<std::int32_t>> valueIndices;  ///< Into fields; -1 outside the body.
  std::shared_ptr<const std::vector<Direction>> fibres;           ///< May be null.
  double radius = 0;          ///< Of the sphere that holds the body, centred on the middle of the grid.
  double cylinderRadius = 0;  ///< Of the upright cylinder that holds it, if that is much narrower; or else 0.

  /// Triangles that are drawn in the inside view, as a position and a normal for each corner.
  std::vector<float> walls;
  std::vector<float> translucentWalls;
  bool hasOwnOutline =
      true;  ///< The body is not just a box, so the inside view also draws its surface faintly.
  std::shared_ptr<const IndexedMesh> mesh;  ///< Null for voxels.
  std::shared_ptr<const Scenery> scenery;   ///< May be null.
};

/// Surfaces and lines inside a solid, such as a wave front and its filaments. Their positions count from the
/// origin of the grid, or of the box round a mesh.
struct Interior {
  std::shared_ptr<const Field> triangles;  ///< A position and a normal for each corner.
  std::shared_ptr<const Field> segments;   ///< Two positions each.
  std::string caption;
};

}  // namespace rotorlab
