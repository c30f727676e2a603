#include "core/cardiac/anatomy/grid_selection.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "core/geometry/vectors.h"

namespace rotorlab {
namespace {

glm::i64vec3 wideVectorOf(NodeIndex node) {
  return {node.x, node.y, node.z};
}

NodeIndex keptIn(const Grid& grid, glm::dvec3 place) {
  return nodeOf(glm::clamp(place, glm::dvec3(0), glm::dvec3(lastNodeOf(grid))));
}

std::int64_t dotOf(glm::i64vec3 a, glm::i64vec3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

}  // namespace

NodeIndex nearestNode(const Grid& grid, Point point) {
  return keptIn(grid, glm::round((vectorOf(point) - vectorOf(grid.origin)) / grid.spacing));
}

GridSelection GridSelection::box(NodeIndex low, NodeIndex high) {
  const glm::i64vec3 diagonal = wideVectorOf(high) - wideVectorOf(low);
  return {low, high, low, low, static_cast<int>(dotOf(diagonal, diagonal))};
}

GridSelection GridSelection::stroke(const Grid& grid, Point from, Point to, double radius,
                                    Periodicity periodic) {
  const NodeIndex a = nearestNode(grid, from);
  const NodeIndex b = nearestNode(grid, to);
  const double nodes = std::min<double>(radius / grid.spacing, std::hypot(grid.nx, grid.ny, grid.nz));
  const double reach = std::floor(nodes) + 1;
  const glm::dvec3 beyond(periodic.x ? grid.nx : 0, periodic.y ? grid.ny : 0, 0);
  const glm::dvec3 lowest = glm::max(glm::dvec3(glm::min(vectorOf(a), vectorOf(b))) - reach, -beyond);
  const glm::dvec3 highest =
      glm::min(glm::dvec3(glm::max(vectorOf(a), vectorOf(b))) + reach, glm::dvec3(lastNodeOf(grid)) + beyond);
  return {nodeOf(lowest), nodeOf(highest), a, b, static_cast<int>(std::floor(nodes * nodes + 1e-6))};
}

GridSelection GridSelection::ofShares(const Grid& grid, Point first, Point second) {
  const glm::dvec3 last(lastNodeOf(grid));
  const glm::dvec3 a = glm::round(vectorOf(first) * last);
  const glm::dvec3 b = glm::round(vectorOf(second) * last);
  return box(keptIn(grid, glm::min(a, b)), keptIn(grid, glm::max(a, b)));
}

GridSelection GridSelection::between(const Grid& grid, Point first, Point second) {
  constexpr double onTheFace = 1e-6;
  const glm::dvec3 a = vectorOf(first) - vectorOf(grid.origin);
  const glm::dvec3 b = vectorOf(second) - vectorOf(grid.origin);
  if (a == b) return stroke(grid, first, second, 0);
  return box(keptIn(grid, glm::ceil(glm::min(a, b) / grid.spacing - onTheFace)),
             keptIn(grid, glm::floor(glm::max(a, b) / grid.spacing + onTheFace)));
}

bool GridSelection::isNearSegment(NodeIndex node) const {
  const glm::i64vec3 along = wideVectorOf(to) - wideVectorOf(from);
  const glm::i64vec3 offset = wideVectorOf(node) - wideVectorOf(from);
  const std::int64_t lengthSquared = dotOf(along, along);
  const std::int64_t projection = dotOf(offset, along);
  const std::int64_t distanceSquared = dotOf(offset, offset);
  if (projection <= 0) return distanceSquared <= radiusSquared;
  if (projection >= lengthSquared) return distanceSquared - 2 * projection + lengthSquared <= radiusSquared;
  return distanceSquared * lengthSquared - projection * projection <= radiusSquared * lengthSquared;
}

bool GridSelection::contains(const Grid& grid, NodeIndex node) const {
  if (node.z < low.z || node.z > high.z) return false;
  for (const int y : {node.y, node.y - grid.ny, node.y + grid.ny}) {
    for (const int x : {node.x, node.x - grid.nx, node.x + grid.nx}) {
      if (y >= low.y && y <= high.y && x >= low.x && x <= high.x && isNearSegment({x, y, node.z}))
        return true;
    }
  }
  return false;
}

}  // namespace rotorlab
