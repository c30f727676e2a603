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
    glm::vec2 material;  ///< How far it is marked, and how far inert. An outline runs where these are a half.
    std::int32_t valueIndex;
    std::int32_t otherIndex = 0;  ///< A vertex between two nodes takes `share` of this one's value.
    float share = 0;
  };

  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> corners;  ///< Three to a triangle, anticlockwise from outside.
  std::vector<float> fibres;           ///< The two ends of each of the strokes that show the fibres.
  bool isTwoSided = false;             ///< Some triangles can be seen from behind.
};

inline glm::vec2 sharesOf(Solid::Material material) {
  return {material == Solid::Material::Marked ? 1 : 0, material == Solid::Material::Inert ? 1 : 0};
}

/// Two directions at right angles to this one and to each other.
std::array<glm::dvec3, 2> sidesOf(glm::dvec3 direction);

/// Where planes of nodes pass through the solid.
SolidMesh slicesOf(const Grid& grid, const Solid& solid, const std::vector<Plane>& planes);

/// Rounds off the staircase of a solid's voxels. Where it fills much of a side of the grid, it stays flat.
class SolidSkin {
 public:
  SolidSkin(Grid grid, const Solid& solid);

  /// The solid must have the same outline as the one given to the constructor.
  SolidMesh meshOf(const Solid& solid) const;
  SolidMesh faceOfCut(const Solid& solid, const HalfSpace& kept) const;

 private:
  glm::vec3 positionOf(glm::ivec3 corner, std::size_t node) const;
  void readAtEvenDepth(SolidMesh::Vertex& vertex, glm::ivec3 corner, const Solid& solid) const;

  Grid grid_;
  std::array<bool, 6> flatSides_{};
  std::vector<glm::vec3> positions_;  ///< By value index, for nodes of the curved surface.
  std::vector<glm::vec3> normals_;    ///< Zero for the others.
};

}  // namespace rotorlab
