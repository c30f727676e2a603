#pragma once

#include <cstdint>

#include "core/simulation/event.h"
#include "core/simulation/outputs.h"

namespace rotorlab {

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
  static Region whole(const Grid& grid) { return box({}, {grid.nx - 1, grid.ny - 1, grid.nz - 1}); }

  /// The box, block, stroke or point that an event's arguments give; without any, the whole grid.
  static Region of(const Event& event, const Grid& grid);
  static Region stroke(const Grid& grid, Point from, Point to, double radius);

  /// For a node inside the box.
  bool reaches(NodeIndex node) const;
  bool contains(NodeIndex node) const;

  /// Calls `visit` with the number of each node, counted row by row.
  template <typename Visit>
  void forEachNode(const Grid& grid, Visit visit) const {
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
          if (reaches({x, y, z})) visit(grid.nodeAt(x, y, z));
        }
      }
    }
  }
};

}  // namespace rotorlab
