#include "core/cardiac/region.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

namespace rotorlab {
namespace {

glm::i64vec3 vectorOf(NodeIndex node) {
  return {node.x, node.y, node.z};
}

NodeIndex keptIn(const Grid& grid, glm::dvec3 place) {
  const glm::ivec3 node(glm::clamp(place, glm::dvec3(0), glm::dvec3(grid.nx, grid.ny, grid.nz) - 1.0));
  return {node.x, node.y, node.z};
}

std::int64_t dotOf(glm::i64vec3 a, glm::i64vec3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

}  // namespace

NodeIndex nearestNode(const Grid& grid, Point point) {
  return keptIn(grid, glm::round(glm::dvec3(point.x, point.y, point.z) / grid.spacing));
}

Region Region::box(NodeIndex low, NodeIndex high) {
  const glm::i64vec3 diagonal = vectorOf(high) - vectorOf(low);
  return {low, high, low, low, static_cast<int>(dotOf(diagonal, diagonal))};
}

Region Region::stroke(const Grid& grid, Point from, Point to, double radius) {
  const NodeIndex a = nearestNode(grid, from);
  const NodeIndex b = nearestNode(grid, to);
  const double nodes = std::min<double>(radius / grid.spacing, std::hypot(grid.nx, grid.ny, grid.nz));
  const double reach = std::floor(nodes) + 1;
  return {keptIn(grid, glm::dvec3(glm::min(vectorOf(a), vectorOf(b))) - reach),
          keptIn(grid, glm::dvec3(glm::max(vectorOf(a), vectorOf(b))) + reach), a, b,
          static_cast<int>(std::floor(nodes * nodes + 1e-6))};
}

Region Region::of(const Event& event, const Grid& grid) {
  const auto triple = [&](const char* x, const char* y, const char* z, glm::dvec3 otherwise) {
    return glm::dvec3(event.numberOr(x, otherwise.x), event.numberOr(y, otherwise.y),
                      event.numberOr(z, otherwise.z));
  };
  if (event.arguments.contains("left")) {
    const glm::dvec3 last = glm::dvec3(grid.nx, grid.ny, grid.nz) - 1.0;
    const glm::dvec3 a = glm::round(triple("left", "bottom", "floor", {}) * last);
    const glm::dvec3 b = glm::round(triple("right", "top", "roof", {}) * last);
    return box(keptIn(grid, glm::min(a, b)), keptIn(grid, glm::max(a, b)));
  }
  if (!event.arguments.contains("x")) return whole(grid);
  const glm::dvec3 a = triple("x", "y", "z", {});
  const glm::dvec3 b = triple("x2", "y2", "z2", a);
  if (event.arguments.contains("radius") || a == b) {
    return stroke(grid, {a.x, a.y, a.z}, {b.x, b.y, b.z}, event.numberOr("radius", 0));
  }
  constexpr double onTheFace = 1e-6;
  return box(keptIn(grid, glm::ceil(glm::min(a, b) / grid.spacing - onTheFace)),
             keptIn(grid, glm::floor(glm::max(a, b) / grid.spacing + onTheFace)));
}

bool Region::reaches(NodeIndex node) const {
  const glm::i64vec3 along = vectorOf(to) - vectorOf(from);
  const glm::i64vec3 offset = vectorOf(node) - vectorOf(from);
  const std::int64_t lengthSquared = dotOf(along, along);
  const std::int64_t projection = dotOf(offset, along);
  const std::int64_t distanceSquared = dotOf(offset, offset);
  if (projection <= 0) return distanceSquared <= radiusSquared;
  if (projection >= lengthSquared) return distanceSquared - 2 * projection + lengthSquared <= radiusSquared;
  return distanceSquared * lengthSquared - projection * projection <= radiusSquared * lengthSquared;
}

bool Region::contains(NodeIndex node) const {
  return glm::clamp(vectorOf(node), vectorOf(low), vectorOf(high)) == vectorOf(node) && reaches(node);
}

}  // namespace rotorlab
