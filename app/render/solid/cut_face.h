#pragma once

#include <span>
#include <unordered_map>
#include <unordered_set>

#include "app/render/solid/solid_mesh.h"

namespace rotorlab {

/// Spreads the strokes that show fibres evenly: one for each side of a surface in each cube of a coarse
/// lattice.
class FibreStrokes {
 public:
  explicit FibreStrokes(const Solid& solid) : solid_(&solid) {}

  /// It may add a stroke to the mesh, or two if the surface can be seen from both sides.
  void offer(SolidMesh& mesh, glm::vec3 place, glm::vec3 normal, std::size_t element, bool isTwoSided);

 private:
  const Solid* solid_;
  std::unordered_set<std::uint64_t> stroked_;
};

/// The face that a plane leaves in voxels or tetrahedra.
class CutFace {
 public:
  CutFace(const HalfSpace& plane, const Solid& solid) : plane_(plane), strokes_(solid) {}

  bool meets(std::span<const SolidMesh::Vertex> corners) const;
  /// A tetrahedron, or a voxel whose corners are in the order of cubeCorner().
  void add(std::span<const SolidMesh::Vertex> corners, std::size_t element);
  SolidMesh take() { return std::move(mesh_); }

 private:
  std::uint32_t vertexBetween(const SolidMesh::Vertex& from, const SolidMesh::Vertex& to);

  HalfSpace plane_;
  FibreStrokes strokes_;
  SolidMesh mesh_;
  std::unordered_map<std::int64_t, std::uint32_t> onEdge_;
};

}  // namespace rotorlab
