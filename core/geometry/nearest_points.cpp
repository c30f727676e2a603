#include "core/geometry/nearest_points.h"

#include <array>
#include <cmath>
#include <nanoflann.hpp>

namespace rotorlab {

struct NearestPoints::Search {
  explicit Search(std::vector<Point> own) : points(std::move(own)), tree(3, *this) {}

  // NOLINTBEGIN(readability-identifier-naming): nanoflann calls these.
  std::size_t kdtree_get_point_count() const { return points.size(); }
  double kdtree_get_pt(std::size_t index, std::size_t axis) const {
    return std::array{points[index].x, points[index].y, points[index].z}[axis];
  }
  template <typename Corners>
  bool kdtree_get_bbox(Corners& /*corners*/) const {
    return false;
  }
  // NOLINTEND(readability-identifier-naming)

  std::vector<Point> points;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Search>, Search, 3, std::uint32_t>
      tree;
};

NearestPoints::NearestPoints(std::vector<Point> points)
    : search_(std::make_unique<Search>(std::move(points))) {}

NearestPoints::~NearestPoints() = default;

NearestPoints::Found NearestPoints::to(Point place) const {
  const std::array query = {place.x, place.y, place.z};
  std::uint32_t index = 0;
  double squared = 0;
  search_->tree.knnSearch(query.data(), 1, &index, &squared);
  return {index, std::sqrt(squared)};
}

}  // namespace rotorlab
