#pragma once

#include <array>
#include <glm/glm.hpp>

#include "core/geometry/grid.h"

namespace rotorlab {

inline glm::dvec3 vectorOf(Point point) {
  return {point.x, point.y, point.z};
}
inline glm::ivec3 vectorOf(NodeIndex node) {
  return {node.x, node.y, node.z};
}
inline Point pointOf(glm::dvec3 vector) {
  return {vector.x, vector.y, vector.z};
}
inline NodeIndex nodeOf(glm::ivec3 vector) {
  return {vector.x, vector.y, vector.z};
}
inline glm::ivec3 lastNodeOf(const Grid& grid) {
  return {grid.nx - 1, grid.ny - 1, grid.nz - 1};
}

/// Corner c of a unit cube.
inline glm::ivec3 cubeCorner(int corner) {
  return {corner & 1, corner >> 1 & 1, corner >> 2};
}

/// Visits the nodes of the grid that lie between two corners, both included.
template <typename Visit>
void forEachBetween(const Grid& grid, glm::ivec3 low, glm::ivec3 high, const Visit& visit) {
  low = glm::max(low, 0);
  high = glm::min(high, lastNodeOf(grid));
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) visit(glm::ivec3(x, y, z), grid.nodeAt(x, y, z));
    }
  }
}

template <typename Visit>
void forEachNodeOf(const Grid& grid, const Visit& visit) {
  forEachBetween(grid, glm::ivec3(0), lastNodeOf(grid), visit);
}

}  // namespace rotorlab
