#include "core/calcium/cytosol.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/geometry/surface_making.h"
#include "core/geometry/surface_pieces.h"
#include "core/geometry/vectors.h"
#include "core/simulation/solid_box.h"
#include "core/simulation/solver_parameters.h"
#include "core/support/text.h"

namespace rotorlab {

Cytosol::Cytosol(CellShape shape, double spacing) : shape_(std::move(shape)) {
  constexpr double bytesANode = 700;
  constexpr double mostNodes = 6e7;  // The kernels count with 32 bits.
  const glm::dvec3 halves = glm::max(glm::round(2.0 * vectorOf(shape_.box) / spacing), 1.0);
  const glm::dvec3 nodes = glm::ceil(halves / 2.0) + 1.0;
  const double count = nodes.x * nodes.y * nodes.z;
  requireHostMemory(shape_.origin, count * bytesANode, fmt::format("{:.0f} nodes", count), "Raise grid.h.");
  if (count > mostNodes)
    throw InputError(shape_.origin,
                     fmt::format("{:.0f} nodes are more than {:.0f}. Raise grid.h.", count, mostNodes));
  grid_ = {static_cast<int>(nodes.x), static_cast<int>(nodes.y), spacing, "µm", static_cast<int>(nodes.z)};
  const glm::ivec3 corners = glm::ivec3(halves) + 1;
  cubes_ = {corners.x, corners.y, spacing / 2, "µm", corners.z};
  filled_ = voxelsInside(shape_.tubule, cubes_);
  if (!shape_.enclosesCytosol) {
    forEachBetween(cubes_, glm::ivec3(0), corners - 2,
                   [&](glm::ivec3 /*at*/, std::size_t cube) { filled_[cube] ^= 1U; });
  }
  if (std::ranges::count(filled_, 1) == 0) {
    throw InputError(
        shape_.origin,
        fmt::format(
            "the cytosol is everywhere thinner than grid.h = {} µm. Lower it, or check geometry.cytosol.",
            spacing));
  }
  if (shape_.hasOuterMembrane) shape_.tubule = partBelow(shape_.tubule, shape_.box.z);
  shareOutMembranes();
  warnOfRounding();
}

void Cytosol::warnOfRounding() {
  const auto compare = [&](const char* what, double wanted, double cubes) {
    constexpr double tolerableShare = 0.02;
    const double size = cubes * cubes_.spacing;
    if (std::abs(size - wanted) <= tolerableShare * wanted) return;
    warnings_.push_back(
        fmt::format("On this grid the {} of {:.4g} µm becomes {:.4g} µm, since walls lie at "
                    "multiples of half of grid.h = {} µm. Change one of the two.",
                    what, wanted, size, grid_.spacing));
  };
  // The box round a surface from a file is only a margin.
  if (!shape_.hasOuterMembrane) return;
  compare("width", shape_.box.x, cubes_.nx - 1);
  compare("depth", shape_.box.z, cubes_.nz - 1);
  if (shape_.squareTubule == 0) return;
  double across = 0;
  const int middle = static_cast<int>(shape_.box.y / 2 / cubes_.spacing);
  for (int x = 0; x < cubes_.nx - 1; ++x) across += isFilled({x, middle, cubes_.nz - 2}) ? 0 : 1;
  compare("tubule's width", shape_.squareTubule, across);
}

bool Cytosol::contains(Point point) const {
  const glm::ivec3 cube(glm::floor(vectorOf(point) / cubes_.spacing));
  return isFilled(nodeOf(glm::clamp(cube, glm::ivec3(0), lastNodeOf(cubes_) - 1)));
}

int Cytosol::eighthsAt(NodeIndex node) const {
  int count = 0;
  for (int corner = 0; corner < 8; ++corner)
    count += isFilled(nodeOf(2 * vectorOf(node) - cubeCorner(corner))) ? 1 : 0;
  return count;
}

int Cytosol::quartersAfter(NodeIndex node, int axis) const {
  int count = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 own = 2 * vectorOf(node) - cubeCorner(corner);
    glm::ivec3 next = own;
    ++next[axis];
    count += cubeCorner(corner)[axis] == 0 && isFilled(nodeOf(own)) && isFilled(nodeOf(next)) ? 1 : 0;
  }
  return count;
}

/// The node that owns the nearest cytosol.
std::optional<std::size_t> Cytosol::ownerNear(Point place) const {
  const glm::dvec3 at = vectorOf(place) / cubes_.spacing - 0.5;
  std::optional<std::size_t> owner;
  double least = HUGE_VAL;
  const glm::ivec3 below(glm::floor(at));
  forEachBetween(cubes_, below - 1, below + 2, [&](glm::ivec3 cube, std::size_t index) {
    const double distance = filled_[index] == 0 ? HUGE_VAL : glm::distance(at, glm::dvec3(cube));
    if (distance >= least) return;
    least = distance;
    owner = grid_.nodeAt(nodeOf((cube + 1) / 2));
  });
  return owner;
}

void Cytosol::shareOutMembranes() {
  tubuleAreas_.resize(grid_.nodeCount());
  outerAreas_.resize(grid_.nodeCount());
  const std::vector<SurfacePiece> pieces = piecesOf(shape_.tubule, cubes_.spacing);
  double whole = 0;
  double lost = 0;
  for (const SurfacePiece& piece : pieces) {
    const std::optional<std::size_t> owner = ownerNear(piece.centre);
    (owner ? tubuleAreas_[*owner] : lost) += piece.area;
    whole += piece.area;
  }
  if (shape_.hasOuterMembrane) {
    forEachBetween(cubes_, {0, 0, cubes_.nz - 2}, lastNodeOf(cubes_),
                   [&](glm::ivec3 cube, std::size_t index) {
                     if (filled_[index] != 0)
                       outerAreas_[grid_.nodeAt(nodeOf((cube + 1) / 2))] += cubes_.spacing * cubes_.spacing;
                   });
  }
  if (const std::optional<Gap> gap = narrowestGap(shape_.tubule, pieces, grid_.spacing)) {
    warnings_.push_back(
        fmt::format("A gap or lumen at ({:.3g}, {:.3g}, {:.3g}) µm is {:.2g} µm wide, thinner than the grid, "
                    "which may close it. Lower grid.h from {} to {} µm to resolve it.",
                    gap->place.x, gap->place.y, gap->place.z, gap->width, grid_.spacing,
                    truncateToDigits(gap->width * 1.0001, 2)));
  }
  if (lost > 1e-4 * whole) {
    warnings_.push_back(fmt::format(
        "{:.2g} % of the membrane touches no cytosol on this grid, and passes no calcium. Lower grid.h.",
        100 * lost / whole));
  }
}

Solid Cytosol::solid() const {
  const Point far = grid_.farCorner();
  Solid solid = solidBox(grid_);
  std::ranges::fill(solid.materials, Solid::Material::Outside);
  forEachBetween(grid_, glm::ivec3(0), lastNodeOf(grid_) - 1, [&](glm::ivec3 voxel, std::size_t node) {
    int count = 0;
    for (int corner = 0; corner < 8; ++corner)
      count += isFilled(nodeOf(2 * voxel + cubeCorner(corner))) ? 1 : 0;
    if (count > 0) solid.materials[node] = Solid::Material::Plain;
  });
  (shape_.enclosesCytosol ? solid.translucentWalls : solid.walls) = shadedCorners(shape_.tubule);
  if (shape_.hasOuterMembrane) {
    Surface top{{{0, 0, far.z}, {far.x, 0, far.z}, far, {0, far.y, far.z}}, {}};
    top.addPolygon({0, 1, 2, 3});
    solid.translucentWalls = shadedCorners(top);
  }
  return solid;
}

std::vector<Marker> Cytosol::namesOfParts() const {
  const glm::dvec3 box = vectorOf(grid_.farCorner());
  std::vector<Marker> names;
  // Each goes to the node that lies nearest to a place where there is room for the label.
  const auto add = [&](const char* text, glm::dvec3 shares, const auto& suits) {
    std::pair<double, Point> nearest(HUGE_VAL, {});
    for (std::size_t node = 0; node < grid_.nodeCount(); ++node) {
      const Point place = grid_.positionOf(grid_.indexOf(node));
      const double distance = glm::distance(vectorOf(place), shares * box);
      if (distance < nearest.first && suits(node)) nearest = {distance, place};
    }
    if (nearest.first < HUGE_VAL)
      names.push_back({Marker::Shape::Dot, nearest.second, 0, neutralColour, text});
  };
  add(shape_.enclosesCytosol ? "Cell membrane" : "T-tubule", {0.5, 0.5, 0.75},
      [&](std::size_t node) { return tubuleAreas_[node] > 0; });
  add("Outer membrane", {0.8, 0.5, 1}, [&](std::size_t node) { return outerAreas_[node] > 0; });
  add("Cytosol", {0.85, 0.3, 0.25}, [&](std::size_t node) { return eighthsAt(grid_.indexOf(node)) == 8; });
  return names;
}

}  // namespace rotorlab
