#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/geometry/grid.h"

namespace rotorlab {

/// Triangles. They need not share their points, or agree on which side is outside.
struct Surface {
  std::vector<Point> points;
  std::vector<std::array<std::size_t, 3>> triangles;

  /// Adds the polygon as a fan of triangles. The fan of a concave polygon reaches outside it, but a ray
  /// crosses that part an even number of times, so the test for being inside still works.
  void addPolygon(const std::vector<std::size_t>& corners);

  /// The lowest and the highest corner of the box round the triangles.
  std::array<Point, 2> bounds() const;
};

/// Keeps one of each set of equal triangles, if that is what it takes to close the surface.
void dropRepeatedFaces(Surface& surface);

/// An end of each edge that has an odd number of faces. Without any, the surface has an inside.
std::vector<Point> openEdgesOf(const Surface& surface);

/// Throws InputError, naming `origin`, unless there are triangles, all finite, and they leave no hole.
void requireClosed(const Surface& surface, const std::string& origin);

/// For each node of the grid, 1 if the centre of the voxel above it lies inside the closed surface.
std::vector<std::uint8_t> voxelsInside(const Surface& surface, const Grid& grid);

}  // namespace rotorlab
