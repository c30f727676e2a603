#include "core/geometry/surface.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "core/support/errors.h"

namespace rotorlab {
namespace {

using Place = std::array<double, 3>;

Place placeOf(Point point) {
  return {point.x, point.y, point.z};
}

/// Twice the signed area of a, b and (x, y), seen from above. Swapping a and b gives exactly the
/// opposite, so that a ray passes through just one of two triangles that share the edge.
double areaWith(Point a, Point b, double x, double y) {
  if (placeOf(b) < placeOf(a)) return -areaWith(b, a, x, y);
  return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

std::optional<double> heightAt(Point a, Point b, Point c, double x, double y) {
  const Place weights = {areaWith(b, c, x, y), areaWith(c, a, x, y), areaWith(a, b, x, y)};
  const auto [least, most] = std::ranges::minmax(weights);
  if (least <= 0 && most >= 0) return std::nullopt;
  return (weights[0] * a.z + weights[1] * b.z + weights[2] * c.z) / (weights[0] + weights[1] + weights[2]);
}

/// An edge that an odd number of faces meet.
struct LooseEdge {
  Place start;
  std::size_t faces = 0;
};

bool hasSoundCorners(const Surface& surface) {
  return std::ranges::all_of(surface.triangles, [&](const auto& triangle) {
    return std::ranges::all_of(triangle, [&](std::size_t corner) {
      return corner < surface.points.size() &&
             std::isfinite(surface.points[corner].x + surface.points[corner].y + surface.points[corner].z);
    });
  });
}

std::vector<LooseEdge> looseEdgesOf(const Surface& surface) {
  std::vector<std::array<Place, 2>> edges;
  for (const auto& triangle : surface.triangles) {
    for (std::size_t i = 0; i < 3; ++i) {
      const Place from = placeOf(surface.points[triangle[i]]);
      const Place to = placeOf(surface.points[triangle[(i + 1) % 3]]);
      if (from != to) edges.push_back({std::min(from, to), std::max(from, to)});
    }
  }
  std::ranges::sort(edges);
  std::vector<LooseEdge> loose;
  for (std::size_t first = 0, end = 0; first < edges.size(); first = end) {
    while (end < edges.size() && edges[end] == edges[first]) ++end;
    if ((end - first) % 2 == 1) loose.push_back({edges[first][0], end - first});
  }
  return loose;
}

}  // namespace

void Surface::addPolygon(const std::vector<std::size_t>& corners) {
  for (std::size_t i = 2; i < corners.size(); ++i)
    triangles.push_back({corners[0], corners[i - 1], corners[i]});
}

std::array<Point, 2> Surface::bounds() const {
  Point low = points.at(triangles.at(0)[0]);
  Point high = low;
  for (const auto& triangle : triangles) {
    for (const std::size_t corner : triangle) {
      const Point point = points[corner];
      low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
      high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
    }
  }
  return {low, high};
}

void dropRepeatedFaces(Surface& surface) {
  // Two bodies that touch have a face in common, and need both copies of it.
  if (!hasSoundCorners(surface) || looseEdgesOf(surface).empty()) return;
  std::set<std::array<Place, 3>> seen;
  Surface single = surface;
  std::erase_if(single.triangles, [&](const auto& triangle) {
    std::array<Place, 3> corners{};
    std::ranges::transform(triangle, corners.begin(),
                           [&](std::size_t corner) { return placeOf(surface.points[corner]); });
    std::ranges::sort(corners);
    return !seen.insert(corners).second;
  });
  if (looseEdgesOf(single).empty()) surface = std::move(single);
}

std::vector<Point> openEdgesOf(const Surface& surface) {
  std::vector<Point> ends;
  for (const LooseEdge& edge : looseEdgesOf(surface))
    ends.push_back({edge.start[0], edge.start[1], edge.start[2]});
  return ends;
}

void requireClosed(const Surface& surface, const std::string& origin) {
  if (surface.triangles.empty())
    throw InputError(origin, "the file has no triangles. Export a closed surface.");
  if (std::ranges::any_of(surface.triangles, [&](const auto& triangle) {
        return std::ranges::max(triangle) >= surface.points.size();
      }))
    throw InputError(origin, "a face names a point that the file does not have. Export it again.");
  if (!hasSoundCorners(surface))
    throw InputError(origin, "a point of the surface is not a finite number. Export it again.");
  std::vector<LooseEdge> loose = looseEdgesOf(surface);
  if (loose.empty()) return;
  const LooseEdge branch = loose[0];
  std::erase_if(loose, [](const LooseEdge& edge) { return edge.faces > 1; });
  if (loose.empty()) {
    throw InputError(
        origin, fmt::format("the surface branches: {} faces meet in the edge at ({:.5g}, {:.5g}, {:.5g}), so "
                            "its inside is ambiguous. Remove inner walls and doubled faces in a mesh editor.",
                            branch.faces, branch.start[0], branch.start[1], branch.start[2]));
  }
  throw InputError(
      origin,
      fmt::format(
          "the surface is open: {} edges border a hole, the first at ({:.5g}, {:.5g}, {:.5g}). It has no "
          "inside. Fill the holes in a mesh editor; a wall needs both its inner and its outer side.",
          loose.size(), loose[0].start[0], loose[0].start[1], loose[0].start[2]));
}

std::vector<std::uint8_t> voxelsInside(const Surface& surface, const Grid& grid) {
  // Rays go up slightly off the voxel centres, so that they miss the edges of meshes with round coordinates.
  constexpr double offsetX = 0.5 + 1.2345e-6;
  constexpr double offsetY = 0.5 + 2.7183e-6;
  const auto firstAbove = [&](double place, double offset, int count) {
    return static_cast<int>(std::clamp(std::ceil(place / grid.spacing - offset), 0.0, count - 1.0));
  };
  std::vector<std::uint8_t> inside(grid.nodeCount());
  for (const auto& triangle : surface.triangles) {
    const Point a = surface.points[triangle[0]];
    const Point b = surface.points[triangle[1]];
    const Point c = surface.points[triangle[2]];
    const auto [left, right] = std::minmax({a.x, b.x, c.x});
    const auto [bottom, top] = std::minmax({a.y, b.y, c.y});
    for (int j = firstAbove(bottom, offsetY, grid.ny); j < firstAbove(top, offsetY, grid.ny); ++j) {
      for (int i = firstAbove(left, offsetX, grid.nx); i < firstAbove(right, offsetX, grid.nx); ++i) {
        const auto height = heightAt(a, b, c, (i + offsetX) * grid.spacing, (j + offsetY) * grid.spacing);
        if (height) inside[grid.nodeAt(i, j, firstAbove(*height, 0.5, grid.nz))] ^= 1U;
      }
    }
  }
  // Up to here, each voxel records only whether the ray crossed the surface since the voxel below.
  const std::size_t layer = grid.nodeAt(0, 0, 1);
  for (std::size_t voxel = layer; voxel < inside.size(); ++voxel) inside[voxel] ^= inside[voxel - layer];
  std::fill(inside.end() - static_cast<std::ptrdiff_t>(layer), inside.end(), 0);
  return inside;
}

}  // namespace rotorlab
