#pragma once

#include <array>
#include <optional>

#include "core/cardiac/sheet_solver.h"

namespace rotorlab {

/// Values at the corners of a square, anticlockwise from its lower left.
using Corners = std::array<double, 4>;

/// The tip in the square whose lower left node is (x, y), if the point (now, lag) goes round the
/// origin along the square's edge. Both are measured from the tip level.
std::optional<Tip> tipInSquare(int x, int y, const Corners& now, const Corners& lag);

}  // namespace rotorlab
