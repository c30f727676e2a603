#include "core/cardiac/region.h"

#include <algorithm>
#include <cmath>

namespace rotorlab {

NodeIndex nearestNode(const Grid& grid, Point point) {
  const auto along = [&](double position, int count) {
    return static_cast<int>(std::clamp(std::round(position / grid.spacing), 0.0, count - 1.0));
  };
  return {along(point.x, grid.nx), along(point.y, grid.ny)};
}

Region Region::box(NodeIndex low, NodeIndex high) {
  const int width = high.x - low.x;
  const int height = high.y - low.y;
  return {low, high, low, low, width * width + height * height};
}

Region Region::stroke(const Grid& grid, Point from, Point to, double radius) {
  const NodeIndex a = nearestNode(grid, from);
  const NodeIndex b = nearestNode(grid, to);
  const double nodes = std::min<double>(radius / grid.spacing, grid.nx + grid.ny);
  const int reach = static_cast<int>(nodes) + 1;
  return {
      {std::max(std::min(a.x, b.x) - reach, 0), std::max(std::min(a.y, b.y) - reach, 0)},
      {std::min(std::max(a.x, b.x) + reach, grid.nx - 1), std::min(std::max(a.y, b.y) + reach, grid.ny - 1)},
      a,
      b,
      static_cast<int>(nodes * nodes + 1e-6)};
}

bool Region::reaches(int x, int y) const {
  const std::int64_t alongX = to.x - from.x;
  const std::int64_t alongY = to.y - from.y;
  const std::int64_t offsetX = x - from.x;
  const std::int64_t offsetY = y - from.y;
  const std::int64_t lengthSquared = alongX * alongX + alongY * alongY;
  const std::int64_t projection = offsetX * alongX + offsetY * alongY;
  const std::int64_t distanceSquared = offsetX * offsetX + offsetY * offsetY;
  if (projection <= 0) return distanceSquared <= radiusSquared;
  if (projection >= lengthSquared) return distanceSquared - 2 * projection + lengthSquared <= radiusSquared;
  const std::int64_t cross = offsetX * alongY - offsetY * alongX;
  return cross * cross <= radiusSquared * lengthSquared;
}

bool Region::contains(NodeIndex node) const {
  return node.x >= low.x && node.x <= high.x && node.y >= low.y && node.y <= high.y &&
         reaches(node.x, node.y);
}

}  // namespace rotorlab
