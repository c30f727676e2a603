#pragma once

#include "core/geometry/vectors.h"
#include "core/mesh/mesh.h"

namespace rotorlab {

/// A linear finite element: its size, and the gradient of the function that is 1 at each corner and 0 at the
/// others. The gradients of a line or a triangle lie in it. They are not finite if the element has no size.
struct ElementShape {
  double measure = 0;  ///< Its length, area or volume.
  std::array<glm::dvec3, 4> gradients{};
  glm::dvec3 first{0};  ///< Where corner 0 is.

  ElementShape(const Mesh& mesh, const Element& element) : first(vectorOf(mesh.points[element.node(0)])) {
    const auto edgeTo = [&](std::size_t corner) {
      return vectorOf(mesh.points[element.node(corner)]) - first;
    };
    const glm::dvec3 a = edgeTo(1);
    if (element.size() == 4) {
      const glm::dvec3 b = edgeTo(2);
      const glm::dvec3 c = edgeTo(3);
      const double determinant = glm::dot(a, glm::cross(b, c));
      const double inverse = 1 / determinant;
      measure = std::abs(determinant) / 6;
      gradients = {glm::dvec3(0), glm::cross(b, c) * inverse, glm::cross(c, a) * inverse,
                   glm::cross(a, b) * inverse};
    } else if (element.size() == 3) {
      const glm::dvec3 b = edgeTo(2);
      const glm::dvec3 normal = glm::cross(a, b);
      const double squared = glm::dot(normal, normal);
      measure = std::sqrt(squared) / 2;
      gradients = {glm::dvec3(0), glm::cross(b, normal) / squared, glm::cross(normal, a) / squared,
                   glm::dvec3(0)};
    } else {
      measure = glm::length(a);
      gradients = {glm::dvec3(0), a / glm::dot(a, a), glm::dvec3(0), glm::dvec3(0)};
    }
    gradients[0] = -(gradients[1] + gradients[2] + gradients[3]);
  }

  /// The barycentric coordinates of a point, or of its projection on to a line or a triangle.
  std::array<double, 4> weightsAt(glm::dvec3 point) const {
    const glm::dvec3 offset = point - first;
    return {1 + glm::dot(gradients[0], offset), glm::dot(gradients[1], offset),
            glm::dot(gradients[2], offset), glm::dot(gradients[3], offset)};
  }
};

inline glm::dvec3 cornerOf(const Mesh& mesh, const Element& element, std::size_t corner) {
  return vectorOf(mesh.points[element.node(corner)]);
}

inline glm::dvec3 centreOf(const Mesh& mesh, const Element& element) {
  glm::dvec3 sum(0);
  for (std::size_t corner = 0; corner < element.size(); ++corner) sum += cornerOf(mesh, element, corner);
  return sum / static_cast<double>(element.size());
}

/// Of a triangle. It points to the side from which the corners run anticlockwise, and is as long as the area.
inline glm::dvec3 areaVectorOf(const Mesh& mesh, const Element& triangle) {
  const glm::dvec3 first = cornerOf(mesh, triangle, 0);
  return glm::cross(cornerOf(mesh, triangle, 1) - first, cornerOf(mesh, triangle, 2) - first) / 2.0;
}

inline double meanEdgeOf(const Mesh& mesh, const Element& element) {
  double sum = 0;
  double edges = 0;
  for (std::size_t from = 0; from < element.size(); ++from) {
    for (std::size_t to = 0; to < from; ++to) {
      sum += glm::distance(cornerOf(mesh, element, from), cornerOf(mesh, element, to));
      ++edges;
    }
  }
  return sum / edges;
}

}  // namespace rotorlab
