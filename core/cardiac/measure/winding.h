#pragma once

#include <array>
#include <optional>

namespace rotorlab {

/// A point round which the phase winds. The position counts in nodes, or on a mesh in mm.
struct Tip {
  float x = 0;
  float y = 0;
  int sense = 0;    ///< 1 if the spiral turns clockwise, or -1.
  float angle = 0;  ///< Of the potential's gradient, which turns with the spiral.
  float z = 0;      ///< Only on a mesh.
};

/// Values at the corners of a square, anticlockwise from its lower left.
using Corners = std::array<double, 4>;

/// The tip in the square whose lower left node is (x, y), if the point (now, lag) goes round the
/// origin along the square's edge. Both are measured from the tip level.
std::optional<Tip> tipInSquare(int x, int y, const Corners& now, const Corners& lag);

}  // namespace rotorlab
