#pragma once

#include "core/geometry/grid.h"
#include "core/simulation/event.h"

namespace rotorlab {

/// The arguments by which an event names a place on a grid: x, y and, in a solid, z. On a cable, y is
/// optional.
std::vector<ParameterSpec> placeArguments(const Grid& grid);

/// The same, and x2, y2 and z2 for the other end of a stroke.
std::vector<ParameterSpec> strokeArguments(const Grid& grid);

/// For ActionSpec::read. `suffix` is "2" for the other end of a stroke.
Point placeIn(const Parameters& arguments, const std::string& suffix = {});

/// The two ends of a drag. For a click they are the same.
struct Stroke {
  Point from;
  Point to;
};

/// For marking a checked event of any simulation in a picture. Empty if the event names no place.
std::optional<Stroke> strokeOf(const Event& event);

}  // namespace rotorlab
