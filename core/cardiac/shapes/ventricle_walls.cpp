#include <fmt/core.h>

#include "core/cardiac/shapes/ventricles.h"
#include "core/geometry/nearest_points.h"
#include "core/mesh/element_shape.h"

namespace rotorlab {
namespace {

/// It touches the surface, and its normal points away from it.
struct BasePlane {
  glm::dvec3 normal{0, 0, 1};
  double height = 0;

  double depthOf(glm::dvec3 place) const { return height - glm::dot(place, normal); }
};

/// The square of the area over which the places within `depth` of a plane are spread, but for a factor.
double spreadNear(const BasePlane& plane, double depth, const std::vector<glm::dvec3>& places) {
  glm::dvec3 sum(0);
  glm::dmat3 squares(0);
  double count = 0;
  for (const glm::dvec3 place : places) {
    if (plane.depthOf(place) > depth) continue;
    sum += place - places[0];
    squares += glm::outerProduct(place - places[0], place - places[0]);
    ++count;
  }
  const glm::dmat3 covariance = squares / count - glm::outerProduct(sum, sum) / (count * count);
  return glm::determinant(covariance + glm::outerProduct(plane.normal, plane.normal) * depth * depth);
}

/// The side on which the shape would stand most firmly. A rim that is rounded or uneven still makes one.
BasePlane widestSideOf(const Mesh& surface, double size) {
  const std::size_t count = surface.elements.size();
  std::vector<glm::dvec3> centres;
  for (std::size_t index = 0; index < count; index += 1 + count / 10'000)
    centres.push_back(centreOf(surface, surface.elements[index]));
  BasePlane best;
  double widest = 0;
  for (std::size_t trial = 0; trial < count; trial += 1 + count / 1500) {
    const glm::dvec3 area = areaVectorOf(surface, surface.elements[trial]);
    if (!std::isnormal(glm::length(area))) continue;
    for (const double sign : {-1.0, 1.0}) {
      BasePlane plane{sign * glm::normalize(area), -HUGE_VAL};
      for (const glm::dvec3 centre : centres)
        plane.height = std::max(plane.height, glm::dot(centre, plane.normal));
      const double spread = spreadNear(plane, 0.03 * size, centres);
      if (spread <= widest) continue;
      widest = spread;
      best = plane;
    }
  }
  return best;
}

/// The nodes of each piece that has at least 2 % of the area, the widest first.
std::vector<std::vector<std::size_t>> largePiecesOf(const Mesh& surface) {
  const std::vector<std::int32_t> pieceOfNode = connectedPiecesOf(surface);
  std::map<std::int32_t, double> areas;
  double whole = 0;
  for (const Element& triangle : surface.elements) {
    const double area = glm::length(areaVectorOf(surface, triangle));
    areas[pieceOfNode[triangle.node(0)]] += area;
    whole += area;
  }
  std::vector<std::vector<std::size_t>> pieces;
  for (const auto& [piece, area] : areas) {
    if (area < 0.02 * whole) continue;
    pieces.emplace_back();
    for (std::size_t node = 0; node < pieceOfNode.size(); ++node) {
      if (pieceOfNode[node] == piece) pieces.back().push_back(node);
    }
  }
  std::ranges::sort(pieces, {}, [&](const std::vector<std::size_t>& nodes) {
    Bounds box;
    for (const std::size_t node : nodes) box.add(surface.points[node]);
    return -glm::length(vectorOf(box.sides()));
  });
  return pieces;
}

/// The lower quartile of the distances to the epicardium, since the septum is far from it on both sides.
double freeWallOf(const std::vector<std::size_t>& cavity, const Mesh& surface,
                  const NearestPoints& epicardium) {
  std::vector<double> distances(cavity.size());
  std::ranges::transform(cavity, distances.begin(),
                         [&](std::size_t node) { return epicardium.to(surface.points[node]).distance; });
  std::ranges::sort(distances);
  return distances[distances.size() / 4];
}

/// Gives each piece the nodes that it reaches first through the triangles of `rim`.
void growPieces(std::vector<std::vector<std::size_t>>& pieces, const Mesh& rim) {
  std::vector<std::size_t> pieceOfNode(rim.points.size(), pieces.size());
  for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
    for (const std::size_t node : pieces[piece]) pieceOfNode[node] = piece;
  }
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    const std::vector<std::size_t> before = pieceOfNode;
    for (const Element& triangle : rim.elements) {
      const std::size_t piece =
          std::min({before[triangle.node(0)], before[triangle.node(1)], before[triangle.node(2)]});
      for (std::size_t corner = 0; corner < 3 && piece < pieces.size(); ++corner) {
        if (pieceOfNode[triangle.node(corner)] < pieces.size()) continue;
        pieceOfNode[triangle.node(corner)] = piece;
        pieces[piece].push_back(triangle.node(corner));
        hasGrown = true;
      }
    }
  }
}

/// The nodes of each wall, and the triangles of the base.
struct PartedSurface {
  std::vector<std::vector<std::size_t>> pieces;
  std::vector<Element> base;
};

/// Of what is cut off, the triangles that face the plane are the base, and the others go back to their walls.
PartedSurface cutAt(const Mesh& surface, const BasePlane& plane, double depth) {
  PartedSurface parted;
  Mesh rest{surface.points};
  Mesh rim{surface.points};
  for (const Element& triangle : surface.elements) {
    const glm::dvec3 area = areaVectorOf(surface, triangle);
    if (plane.depthOf(centreOf(surface, triangle)) > depth) {
      rest.elements.push_back(triangle);
    } else if (std::abs(glm::dot(area, plane.normal)) >= 0.8 * glm::length(area)) {
      parted.base.push_back(triangle);
    } else {
      rim.elements.push_back(triangle);
    }
  }
  parted.pieces = largePiecesOf(rest);
  growPieces(parted.pieces, rim);
  return parted;
}

}  // namespace

std::vector<Walls> findWalls(const Mesh& surface, const std::string& origin) {
  const double size = boundsOf(surface).longestSide();
  const BasePlane plane = widestSideOf(surface, size);
  // The septum may end lower than the outer wall, so the cut that gives the most walls is taken.
  PartedSurface parted;
  for (const double share : {0.04, 0.07, 0.1, 0.13}) {
    PartedSurface trial = cutAt(surface, plane, share * size);
    if (trial.pieces.size() > parted.pieces.size() && parted.pieces.size() < 3) parted = std::move(trial);
  }
  std::vector<std::vector<std::size_t>>& pieces = parted.pieces;
  if (pieces.size() < 2 || pieces.size() > 3) {
    throw InputError(origin, fmt::format("the rule for ventricles needs a roughly flat base that parts the "
                                         "epicardium from one or two cavities, but without its "
                                         "widest side this surface is in {} piece{}. Mark the surfaces in "
                                         "an array on the nodes, and name it in tissue.surface_array.",
                                         pieces.size(), pieces.size() == 1 ? "" : "s"));
  }
  std::vector<Walls> walls(surface.points.size());
  for (const Element& triangle : parted.base) {
    for (const std::int32_t node : triangle.corners()) walls[static_cast<std::size_t>(node)].base = true;
  }
  std::vector<Point> outer;
  for (const std::size_t node : pieces[0]) {
    walls[node].epicardium = true;
    outer.push_back(surface.points[node]);
  }
  const NearestPoints epicardium(std::move(outer));
  pieces.resize(3);
  if (!pieces[2].empty() &&
      freeWallOf(pieces[2], surface, epicardium) > freeWallOf(pieces[1], surface, epicardium))
    std::swap(pieces[1], pieces[2]);
  for (const std::size_t node : pieces[1]) walls[node].left = true;
  for (const std::size_t node : pieces[2]) walls[node].right = true;
  return walls;
}

}  // namespace rotorlab
