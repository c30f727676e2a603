#include "core/geometry/surface_pieces.h"

#include <algorithm>
#include <map>

#include "core/geometry/vectors.h"

namespace rotorlab {
namespace {

using Polygon = std::vector<glm::dvec3>;

Polygon polygonOf(const Surface& surface, std::size_t triangle) {
  Polygon corners;
  for (const std::size_t corner : surface.triangles[triangle])
    corners.push_back(vectorOf(surface.points[corner]));
  return corners;
}

/// The parts below and above a plane across an axis.
std::array<Polygon, 2> splitAt(const Polygon& polygon, int axis, double plane) {
  std::array<Polygon, 2> parts;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const glm::dvec3 from = polygon[i];
    const glm::dvec3 to = polygon[(i + 1) % polygon.size()];
    parts[from[axis] > plane ? 1 : 0].push_back(from);
    if ((from[axis] > plane) == (to[axis] > plane)) continue;
    for (Polygon& part : parts)
      part.push_back(glm::mix(from, to, (plane - from[axis]) / (to[axis] - from[axis])));
  }
  return parts;
}

SurfacePiece pieceOf(const Polygon& polygon, std::size_t triangle) {
  glm::dvec3 moment(0);
  double area = 0;
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    const double part = glm::length(glm::cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0])) / 2;
    moment += part * (polygon[0] + polygon[i - 1] + polygon[i]) / 3.0;
    area += part;
  }
  return {pointOf(moment / area), area, triangle};
}

std::vector<Polygon> slabsOf(const std::vector<Polygon>& polygons, int axis, double spacing) {
  std::vector<Polygon> slabs;
  for (Polygon rest : polygons) {
    double lowest = HUGE_VAL;
    for (const glm::dvec3 corner : rest) lowest = std::min(lowest, corner[axis]);
    for (auto plane = std::llround(std::floor(lowest / spacing)) + 1; !rest.empty(); ++plane) {
      auto [below, above] = splitAt(rest, axis, static_cast<double>(plane) * spacing);
      slabs.push_back(std::move(below));
      rest = std::move(above);
    }
  }
  return slabs;
}

struct Facet {
  std::array<glm::dvec3, 3> corners;
  glm::dvec3 normal;

  /// How far the facet is along a direction, either way, if the line meets it nearly square on.
  double distanceFrom(glm::dvec3 start, glm::dvec3 direction) const {
    constexpr double nearlyParallel = 0.85;
    const double facing = glm::dot(normal, direction);
    if (!(std::abs(facing) > nearlyParallel)) return HUGE_VAL;
    const double distance = glm::dot(corners[0] - start, normal) / facing;
    const glm::dvec3 hit = start + distance * direction;
    for (std::size_t i = 0; i < 3; ++i) {
      if (glm::dot(glm::cross(corners[(i + 1) % 3] - corners[i], hit - corners[i]), normal) < 0)
        return HUGE_VAL;
    }
    return std::abs(distance);
  }
};

}  // namespace

std::vector<SurfacePiece> piecesOf(const Surface& surface, double spacing) {
  const double sliver = 1e-12 * spacing * spacing;
  std::vector<SurfacePiece> pieces;
  for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
    std::vector<Polygon> parts = {polygonOf(surface, triangle)};
    for (int axis = 0; axis < 3; ++axis) parts = slabsOf(parts, axis, spacing);
    for (const Polygon& part : parts) {
      if (const SurfacePiece piece = pieceOf(part, triangle); piece.area > sliver) pieces.push_back(piece);
    }
  }
  return pieces;
}

Surface partBelow(Surface surface, double height) {
  Surface result{surface.points, {}};
  for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
    const auto [below, above] = splitAt(polygonOf(surface, triangle), 2, height);
    if (above.empty()) {
      result.triangles.push_back(surface.triangles[triangle]);
      continue;
    }
    std::vector<std::size_t> corners;
    for (const glm::dvec3 corner : below) {
      corners.push_back(result.points.size());
      result.points.push_back(pointOf(corner));
    }
    result.addPolygon(corners);
  }
  return result;
}

std::optional<Gap> narrowestGap(const Surface& surface, const std::vector<SurfacePiece>& pieces,
                                double limit) {
  std::vector<Facet> facets;
  for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
    const Polygon at = polygonOf(surface, triangle);
    facets.push_back({{at[0], at[1], at[2]}, glm::normalize(glm::cross(at[1] - at[0], at[2] - at[0]))});
  }
  const auto cubeOf = [limit](glm::dvec3 place) {
    const glm::ivec3 cube(glm::floor(place / limit));
    return std::array{cube.x, cube.y, cube.z};
  };
  std::map<std::array<int, 3>, std::vector<std::size_t>> facetsIn;
  for (const SurfacePiece& piece : pieces) {
    std::vector<std::size_t>& list = facetsIn[cubeOf(vectorOf(piece.centre))];
    if (list.empty() || list.back() != piece.triangle) list.push_back(piece.triangle);
  }
  std::vector<std::pair<Gap, double>> gapsAndAreas;
  double whole = 0;
  for (const SurfacePiece& piece : pieces) {
    const glm::dvec3 start = vectorOf(piece.centre);
    const glm::dvec3 normal = facets[piece.triangle].normal;
    // The margins exclude the facet itself, and a gap that is exactly as wide as the limit.
    double least = HUGE_VAL;
    for (const double along : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
      const auto near = facetsIn.find(cubeOf(start + along * limit * normal));
      if (near == facetsIn.end()) continue;
      for (const std::size_t other : near->second) {
        const double width = facets[other].distanceFrom(start, normal);
        if (width > 1e-4 * limit) least = std::min(least, width);
      }
    }
    if (least < 0.999 * limit) gapsAndAreas.push_back({{piece.centre, least}, piece.area});
    whole += piece.area;
  }
  std::ranges::stable_sort(gapsAndAreas, {}, [](const auto& entry) { return entry.first.width; });
  double passedOver = std::min(2 * limit * limit, whole / 10);
  for (const auto& [gap, area] : gapsAndAreas) {
    passedOver -= area;
    if (passedOver < 0) return gap;
  }
  return std::nullopt;
}

}  // namespace rotorlab
