#pragma once

#include <memory>
#include <vector>

#include "core/geometry/grid.h"

namespace rotorlab {

/// Finds the nearest of a fixed list of points. Several threads may ask at once.
class NearestPoints {
 public:
  struct Found {
    std::size_t index = 0;
    double distance = 0;
  };

  /// There must be at least one point.
  explicit NearestPoints(std::vector<Point> points);
  ~NearestPoints();

  Found to(Point place) const;

 private:
  struct Search;
  std::unique_ptr<Search> search_;
};

}  // namespace rotorlab
