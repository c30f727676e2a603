#pragma once

#include "core/cardiac/anatomy/grid_selection.h"

namespace rotorlab {

/// A part of a domain, such as a brush covers. Every call must be given the domain that it was made for.
struct Selection {
  /// What lies in a box and within a distance of a line segment, in mm.
  struct Space {
    Bounds box;
    Point from;
    Point to;
    double radius = 0;

    bool contains(Point point) const;
  };

  GridSelection onGrid;   ///< This counts on a grid,
  Space inSpace;          ///< and this on a mesh,
  std::string condition;  ///< unless there is a formula that says where.
  std::shared_ptr<const std::vector<std::int32_t>> nodesOfCondition;

  static Selection whole(const Domain& domain) { return ofShares(domain, {}, {1, 1, 1}); }
  /// A box whose corners are given as shares of the domain's, from 0 to 1.
  static Selection ofShares(const Domain& domain, Point first, Point second);
  /// The nodes between two corners, or the nearest node if the corners are the same.
  static Selection between(const Domain& domain, Point first, Point second);
  /// It has at least the nearest node, if the stroke starts on the domain.
  static Selection stroke(const Domain& domain, Point from, Point to, double radius);
  /// The nodes at which a formula is not 0. On voxels, they are the corners of those in which it is not.
  /// Throws InputError.
  static Selection where(const Domain& domain, const std::string& condition);

  /// In ascending order.
  std::vector<std::int32_t> nodes(const Domain& domain) const;

  // These are not for a selection by a formula.
  std::vector<std::size_t> sites(const Domain& domain) const;
  bool contains(const Domain& domain, Point point) const;
  /// The ends of the segment.
  Point start(const Domain& domain) const {
    return domain.mesh ? inSpace.from : domain.grid.positionOf(onGrid.from);
  }
  Point end(const Domain& domain) const {
    return domain.mesh ? inSpace.to : domain.grid.positionOf(onGrid.to);
  }
};

}  // namespace rotorlab
