#pragma once

#include <array>
#include <memory>

#include "core/geometry/surface.h"

namespace rotorlab {

/// The body as a uniform conductor with an insulating skin, on cubic cells.
class Torso {
 public:
  /// The cells round a place, each with its share of it. The shares add up to 1, unless the place is outside.
  using Spread = std::array<std::pair<std::size_t, double>, 8>;

  /// Only the piece that holds `inside` counts. It is empty if that place is outside the closed surface.
  Torso(const Surface& skin, Point inside, double spacing);
  ~Torso();

  std::size_t cellCount() const { return places_.size(); }
  const std::vector<Point>& places() const { return places_; }
  double spacing() const { return grid_.spacing; }
  bool contains(Point place) const;
  Spread spreadOf(Point place) const;
  /// The same, but a place outside goes to the nearest cell.
  Spread spreadNear(Point place) const;
  /// It differs if the cells do.
  std::string fingerprint() const;

  /// The potentials that these currents into the cells give at a conductivity of 1. What they do not take out
  /// again is drawn off evenly. Several threads may call it at once.
  std::vector<double> solve(const std::vector<double>& currents, double tolerance) const;

 private:
  struct Equations;

  std::int32_t cellAt(NodeIndex index) const {
    return grid_.contains(index) ? cells_[grid_.nodeAt(index)] : -1;
  }

  Grid grid_;  ///< Its nodes are the middles of the cells.
  std::vector<std::int32_t> cells_;
  std::vector<Point> places_;
  std::unique_ptr<Equations> equations_;
};

}  // namespace rotorlab
