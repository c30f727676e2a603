#pragma once

#include <vector>

#include "core/geometry/grid.h"

namespace rotorlab {

/// Colours are indices into one palette: those from 0 to 8 tell series apart, and these two follow.
inline constexpr int neutralColour = 9;
inline constexpr int accentColour = 10;

struct Marker {
  enum class Shape : std::uint8_t { Dot, Ring, Target };

  Shape shape = Shape::Dot;
  Point position;
  double radius = 0;  ///< In the grid's unit; 0 gives a fixed size on screen.
  int colour = 0;
  std::string label;
};

/// A line, which may fade from its newest point, the last, to its oldest.
struct Trail {
  std::vector<Point> points;
  int colour = 0;
  bool fades = true;
};

/// Points and lines drawn over the field.
struct Overlay {
  std::vector<Marker> markers;
  std::vector<Trail> trails;
  std::string caption;
};

}  // namespace rotorlab
