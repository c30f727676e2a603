#pragma once

#include <cstdint>

#include "core/cardiac/anatomy/domain.h"

namespace rotorlab {

/// The nearest node that the grid has.
NodeIndex nearestNode(const Grid& grid, Point point);

/// A set of a grid's places, such as a brush covers: those of a box that lie within a distance of a line
/// segment.
struct GridSelection {
  NodeIndex low;  ///< The box, with both corners included. It may reach across a periodic edge.
  NodeIndex high;
  NodeIndex from;  ///< The segment.
  NodeIndex to;
  int radiusSquared = 0;

  static GridSelection box(NodeIndex low, NodeIndex high);
  static GridSelection whole(const Grid& grid) { return box({}, {grid.nx - 1, grid.ny - 1, grid.nz - 1}); }

  /// A box whose corners are given as shares of the grid, from 0 to 1.
  static GridSelection ofShares(const Grid& grid, Point first, Point second);
  /// The nodes between two corners in mm, or the nearest node if the corners are the same.
  static GridSelection between(const Grid& grid, Point first, Point second);
  static GridSelection stroke(const Grid& grid, Point from, Point to, double radius,
                              Periodicity periodic = {});

  bool contains(const Grid& grid, NodeIndex node) const;

  /// Calls `visit` once with the number of each of its places.
  template <typename Visit>
  void forEachNode(const Grid& grid, Visit visit) const {
    const bool wrapsX = low.x < 0 || high.x >= grid.nx;
    const bool wrapsY = low.y < 0 || high.y >= grid.ny;
    const NodeIndex first{wrapsX ? 0 : low.x, wrapsY ? 0 : low.y, low.z};
    const NodeIndex last{wrapsX ? grid.nx - 1 : high.x, wrapsY ? grid.ny - 1 : high.y, high.z};
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
          if (contains(grid, {x, y, z})) visit(grid.nodeAt(x, y, z));
        }
      }
    }
  }

 private:
  bool isNearSegment(NodeIndex node) const;
};

}  // namespace rotorlab
