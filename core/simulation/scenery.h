#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/geometry/grid.h"

namespace rotorlab {

/// What is drawn with a solid without being part of it. Positions are places, as events give them.
struct Scenery {
  /// A vessel. Its wall is swept along the centre line, and its ends are open.
  struct Tube {
    std::vector<Point> centres;
    std::vector<double> radii;
    std::uint32_t colour = 0;  ///< 0xRRGGBB
  };

  /// A piece of a thin fibre that lights up. GridField::glow says how brightly.
  struct Wire {
    Point from;
    Point to;
    double width = 0;
  };

  /// A name, and places on the thing that has it. It is written at one that is in sight.
  struct Label {
    std::string text;
    std::vector<Point> places;
  };

  std::vector<Tube> tubes;
  std::vector<Wire> wires;
  std::vector<Label> labels;
  Point shift;  ///< From the middle of the grid to that of the picture, which has to hold the tubes too.
};

/// Besides these two values, a wire's glow runs from 0 at rest to 1.
namespace wire_glow {
inline constexpr float cut = -1;
inline constexpr float absent = -2;
}  // namespace wire_glow

}  // namespace rotorlab
