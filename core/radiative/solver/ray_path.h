#pragma once

#include "core/radiative/solver/medium.h"

// The path of a ray through the layer upwind of a voxel. It is the same for every voxel of a plane.
namespace rotorlab {

enum class Tracing : std::uint8_t {
  Planes,  ///< Each voxel's own ray, with the intensity interpolated in the plane before.
  Rays     ///< Full characteristics, which stand for the voxels nearest to them.
};

/// Interpolation along one axis: `count` weights, for the offsets from `first` on.
struct Taps {
  int first = 0;
  int count = 1;
  std::array<double, 3> weights{1, 0, 0};
};

struct PathPoint {
  std::array<Taps, 3> quadratic;  ///< For the source function. At most two axes have more than one tap.
  std::array<Taps, 3> linear;     ///< For the extinction and the intensity.
  double length = 0;              ///< To the next point downwind.

  /// From the voxel, in cells.
  double offsetAlong(std::size_t axis) const { return linear[axis].first + linear[axis].weights[1]; }
};

/// A point just downwind of the voxel, the voxel, and so on upwind to the plane before. In the last plane
/// of a sweep the voxel's length is 0.
using RayPath = std::vector<PathPoint>;

inline constexpr std::size_t voxelOnPath = 1;

/// `plane` must not be the one at which the ray enters the medium.
RayPath pathTo(const Lattice& lattice, Point direction, int plane, Tracing tracing);

/// The whole cells by which a full characteristic has moved in x and y since the bottom.
std::array<int, 2> driftAt(const Lattice& lattice, Point direction, int plane);

/// The most cells that a ray crosses sideways in one layer.
double longestCrossing(const Lattice& lattice, Point direction);

/// How the intensity's excess Q = I - S changes over a segment from U to O, with D the point after:
/// Q(O) = fading Q(U) - upwind (S(O) - S(U)) - downwind (S(D) - S(O)).
struct SegmentRule {
  /// From the optical thicknesses of U to O and of O to D.
  SegmentRule(double thickness, double next);

  double fading;
  double upwind;
  double downwind = 0;
};

}  // namespace rotorlab
