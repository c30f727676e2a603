#pragma once

#include <cmath>
#include <map>
#include <vector>

#include "core/geometry/vectors.h"

namespace rotorlab {

/// A set of points, no two of which are closer than a gap.
class SpreadPoints {
 public:
  explicit SpreadPoints(double gap) : gap_(gap) {}

  /// Returns false, and leaves it out, if it is too close to another.
  bool tryToAdd(Point point) {
    const glm::ivec3 cube(glm::floor(vectorOf(point) / (2 * gap_)));
    // A cube is two gaps wide, so only the nearer neighbour along each axis counts.
    const glm::ivec3 first(glm::floor(vectorOf(point) / (2 * gap_) - 0.5));
    for (int corner = 0; corner < 8; ++corner) {
      const glm::ivec3 near = first + cubeCorner(corner);
      const auto found = cubes_.find({near.x, near.y, near.z});
      if (found == cubes_.end()) continue;
      for (const Point other : found->second) {
        if (glm::distance(vectorOf(other), vectorOf(point)) < gap_) return false;
      }
    }
    cubes_[{cube.x, cube.y, cube.z}].push_back(point);
    return true;
  }

 private:
  double gap_;
  std::map<std::array<int, 3>, std::vector<Point>> cubes_;
};

}  // namespace rotorlab
