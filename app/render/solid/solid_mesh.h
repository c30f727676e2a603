#pragma once

#include <glm/vec3.hpp>
#include <vector>

#include "app/render/solid/solid_camera.h"

namespace rotorlab {

/// The visible surface of a solid. Its vertices name the nodes whose values colour them.
struct SolidMesh {
  struct Vertex {
    glm::vec3 position;
    glm::vec3 normal;
    float material;
    std::int32_t valueIndex;
    std::int32_t otherIndex = 0;  ///< A vertex between two nodes takes `share` of this one's value.
    float share = 0;
  };

  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> corners;  ///< Three to a triangle, anticlockwise from outside.
  std::vector<float> fibres;           ///< The two ends of each of the strokes that show the fibres.
  bool isTwoSided = false;             ///< Some triangles can be seen from behind.
};

/// Where planes of nodes pass through the solid.
SolidMesh slicesOf(const Grid& grid, const Solid& solid, const std::vector<Plane>& planes);

/// Rounds off the staircase of a solid's voxels. Where it fills much of a side of the grid, it stays flat.
class SolidSkin {
 public:
  SolidSkin(Grid grid, const Solid& solid);

  /// The solid must have the same outline as the one given to the constructor.
  SolidMesh meshOf(const Solid& solid, const VoxelRange& visible) const;

 private:
  Grid grid_;
  std::array<bool, 6> flatSides_{};
  std::vector<glm::vec3> positions_;  ///< By value index, for nodes of the curved surface.
  std::vector<glm::vec3> normals_;    ///< Zero for the others.
};

}  // namespace rotorlab
