#pragma once

#include <array>

#include "core/geometry/grid.h"

namespace rotorlab {

/// Where a grid lies in the coordinates of the file that it came from. A simulation works in the grid's own
/// frame, which starts at 0. Results are written in the file's, so that they overlay it.
struct Placement {
  Point origin;  ///< Of the grid's frame, in the file's unit.
  std::array<Point, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< Of unit length, and at right angles.
  Point scale{1, 1, 1};  ///< The file's units in one of the grid's, along each of those axes.

  Point toFile(Point own) const;
  Point fromFile(Point place) const;
  /// The parts of a vector of the file along the grid's axes.
  Point alongAxes(Point vector) const;
  /// The same frame, starting at `own`.
  Placement startingAt(Point own) const;

  bool isTurned() const;
  bool isMirrored() const;
  bool hasRightAngles() const;
};

}  // namespace rotorlab
