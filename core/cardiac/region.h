#pragma once

#include <cstdint>

#include "core/simulation/outputs.h"

namespace rotorlab {

struct NodeIndex {
  int x = 0;
  int y = 0;
};

/// The nearest node that the grid has.
NodeIndex nearestNode(const Grid& grid, Point point);

/// A set of nodes, in whole numbers so that the host and every device agree on its edge: those of
/// a box that lie within a distance of a line segment.
struct Region {
  NodeIndex low;  ///< The box, with both corners included.
  NodeIndex high;
  NodeIndex from;  ///< The segment.
  NodeIndex to;
  int radiusSquared = 0;

  static Region box(NodeIndex low, NodeIndex high);
  static Region stroke(const Grid& grid, Point from, Point to, double radius);

  /// For a node inside the box.
  bool reaches(int x, int y) const;
  bool contains(NodeIndex node) const;

  /// Calls `visit` with the number of each node, counted row by row.
  template <typename Visit>
  void forEachNode(const Grid& grid, Visit visit) const {
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        if (reaches(x, y)) visit(grid.nodeAt(x, y));
      }
    }
  }
};

}  // namespace rotorlab
