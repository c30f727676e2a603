#pragma once

#include <numeric>

#include "core/simulation/solid.h"

namespace rotorlab {

/// The body that fills a whole grid, whose origin is 0.
inline Solid solidBox(const Grid& grid) {
  std::vector<std::int32_t> indices(grid.nodeCount());
  std::iota(indices.begin(), indices.end(), 0);
  const Point far = grid.farCorner();
  return {.materials = std::vector(grid.nodeCount(), Solid::Material::Plain),
          .valueIndices = std::make_shared<std::vector<std::int32_t>>(std::move(indices)),
          .radius = std::hypot(far.x, far.y, far.z) / 2,
          .cylinderRadius = std::hypot(far.x, far.y) / 2,
          .hasOwnOutline = false};
}

}  // namespace rotorlab
