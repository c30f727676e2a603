#pragma once

#include "core/geometry/vectors.h"

namespace rotorlab {

/// Visits the eight nodes round a place, each with its share in trilinear interpolation. The place is in
/// nodes, from 0 to `last`.
template <typename Visit>
void forEachCornerRound(glm::dvec3 place, glm::ivec3 last, const Visit& visit) {
  const glm::ivec3 low = glm::min(glm::ivec3(place), last - 1);
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 node = low + cubeCorner(corner);
    const glm::dvec3 shares = 1.0 - glm::abs(place - glm::dvec3(node));
    visit(nodeOf(node), shares.x * shares.y * shares.z);
  }
}

}  // namespace rotorlab
