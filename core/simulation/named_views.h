#pragma once

#include "core/simulation/description.h"

// The angles of the [view] table, and how they follow from directions in the solid.
namespace rotorlab {

/// The unit vector towards a camera with this yaw and pitch, in degrees. It is also an oblique cut's normal.
Point directionFromAngles(double yaw, double pitch);

/// The least and the greatest distance along a direction of the corners of a grid, from its origin. An
/// oblique cut's `cut_at` runs from the one to the other.
std::pair<double, double> reachAlong(const Grid& grid, Point direction);

/// Looks at the whole solid from one side, with `up` pointing up.
Settings viewFrom(Point side, Point up);

/// The same, with a cut through a place that faces the camera.
Settings cutViewFrom(Point side, Point up, const Grid& grid, Point through);

/// The simulation's own, or else the front, the side and the top.
std::vector<NamedView> namedViewsOf(const Description& description);

}  // namespace rotorlab
