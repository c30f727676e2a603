#pragma once

#include <vector>

#include <cmath>
#include "core/geometry/grid.h"

namespace rotorlab {

/// Colours are indices into one palette: those from 0 to 8 tell series apart, and these two follow.
inline constexpr int neutralColour = 9;
inline constexpr int accentColour = 10;
/// That of the places at which the user is asked to click.
inline constexpr int cueColour = 4;

struct Marker {
  enum class Shape : std::uint8_t { Dot, Ring, Target };
  enum class LabelPlace : std::uint8_t { Beside, Above, Below };

  Shape shape = Shape::Dot;
  Point position;
  double radius = 0;  ///< In the grid's unit; 0 gives a fixed size on screen.
  int colour = 0;
  std::string label;
  LabelPlace labelPlace = LabelPlace::Beside;

  /// Whether a click at a place is meant for it. One that is just outside its ring is.
  bool reaches(Point place) const {
    return std::hypot(position.x - place.x, position.y - place.y, position.z - place.z) <= 1.3 * radius;
  }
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
