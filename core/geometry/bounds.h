#pragma once

#include <algorithm>
#include <cmath>

#include "core/geometry/grid.h"

namespace rotorlab {

/// A box along the axes. It starts empty.
struct Bounds {
  Point low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void add(Point point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
  }
  Bounds widenedBy(double margin) const {
    return {{low.x - margin, low.y - margin, low.z - margin},
            {high.x + margin, high.y + margin, high.z + margin}};
  }

  Point sides() const { return {high.x - low.x, high.y - low.y, high.z - low.z}; }
  double longestSide() const { return std::max({high.x - low.x, high.y - low.y, high.z - low.z}); }
  Point middle() const { return {(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2}; }

  bool meets(const Bounds& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y &&
           low.z <= other.high.z && other.low.z <= high.z;
  }
  bool contains(Point point) const { return meets({point, point}); }
  /// 0 inside it.
  double distanceTo(Point point) const {
    return std::hypot(std::max({low.x - point.x, 0.0, point.x - high.x}),
                      std::max({low.y - point.y, 0.0, point.y - high.y}),
                      std::max({low.z - point.z, 0.0, point.z - high.z}));
  }
};

}  // namespace rotorlab
