#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/simulation/outputs.h"

namespace rotorlab {

/// Triangles. They need not share their points, or agree on which side is outside.
struct Surface {
  std::vector<Point> points;
  std::vector<std::array<std::size_t, 3>> triangles;

  /// As a fan. That covers a concave polygon wrongly, but a ray meets the excess an even number of times.
  void addPolygon(const std::vector<std::size_t>& corners);

  /// The lowest and the highest corner of the box round the triangles.
  std::array<Point, 2> bounds() const;
};

/// Throws InputError, naming `origin`, unless there are triangles, all finite, and they leave no hole.
void requireClosed(const Surface& surface, const std::string& origin);

/// For each node of the grid, 1 if the centre of the voxel above it lies inside the closed surface.
std::vector<std::uint8_t> voxelsInside(const Surface& surface, const Grid& grid);

}  // namespace rotorlab
