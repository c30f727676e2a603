#pragma once

#include <string>

#include "core/simulation/simulation.h"

namespace rotorlab {

/// How a run is shown. It has no effect on the numbers.
struct View {
  static constexpr double largestZoom = 200;
  static constexpr double flatOut = 1000;  ///< The highest speed.

  std::size_t field = 0;
  std::string colourMap;
  bool showsMarks = true;
  double speed = 1;  ///< Simulated time over real time.
  double zoom = 1;
  Point centre{0.5, 0.5};  ///< As shares of the field's width and height.

  // For a solid.
  double yaw = 0;    ///< Degrees round z; at 0 the camera looks along y.
  double pitch = 0;  ///< Degrees above the xy plane.
  int cutAxis = -1;
  double cutAt = 0.5;  ///< As a share of the grid.
  bool seesThrough = false;
  bool showsGrain = false;
};

/// The [view] table of a scenario, checked and with its defaults. Throws InputError.
Parameters viewParameters(const Settings& given, const Description& description);

View readView(const Settings& given, const Description& description);
Settings settingsOf(const View& view, const Description& description);

}  // namespace rotorlab
