#include "core/cardiac/anatomy/domain.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/cardiac/anatomy/grid_selection.h"
#include "core/geometry/vectors.h"
#include "core/mesh/element_shape.h"
#include "core/support/errors.h"
#include "core/support/platform.h"

namespace rotorlab {

namespace {

/// A solid has nodes only at the corners of its voxels. A flat domain has one at every place, so that a field
/// is a plain picture.
void numberNodes(Domain& domain) {
  const Grid& grid = domain.grid;
  domain.nodeAtPlace.assign(grid.nodeCount(), grid.isSolid() ? -1 : 0);
  for (std::size_t voxel = 0; voxel < grid.nodeCount() && grid.isSolid(); ++voxel) {
    if (domain.labels[voxel] != label::outside)
      domain.forEachCorner(voxel, [&](std::size_t place, int /*corner*/) { domain.nodeAtPlace[place] = 0; });
  }
  const glm::dvec3 middle = glm::dvec3(lastNodeOf(grid)) / 2.0;
  forEachNodeOf(grid, [&](glm::ivec3 index, std::size_t place) {
    if (domain.nodeAtPlace[place] < 0) return;
    domain.nodeAtPlace[place] = static_cast<std::int32_t>(domain.placeOfNode.size());
    domain.placeOfNode.push_back(static_cast<std::uint32_t>(place));
    domain.radius = std::max(domain.radius, glm::distance(glm::dvec3(index), middle) * grid.spacing);
  });
  const auto layer = static_cast<std::ptrdiff_t>(grid.nodeAt(0, 0, 1));
  domain.isExtruded =
      std::equal(domain.nodeAtPlace.begin() + layer, domain.nodeAtPlace.end(), domain.nodeAtPlace.begin(),
                 [](std::int32_t above, std::int32_t below) { return (above < 0) == (below < 0); });
}

glm::dvec3 outwardsOfMesh(const IndexedMesh& mesh, Point point, double reach) {
  const std::size_t nearest = mesh.nearestNode(point).value_or(0);
  const Point centre = mesh.points[nearest];
  glm::dvec3 outwards(0);
  bool isInWall = false;
  for (const std::int32_t index : mesh.elementsAt()[nearest]) {
    const Element& element = mesh.elements[static_cast<std::size_t>(index)];
    if (element.size() == 3) outwards += areaVectorOf(mesh, element);
    isInWall = isInWall || element.size() == 4;
  }
  const auto leave = [&](std::size_t index) {
    const glm::dvec3 offset = centreOf(mesh, mesh.elements[index]) - vectorOf(centre);
    if (mesh.elements[index].size() == 4 && glm::length(offset) < reach)
      outwards -= offset * ElementShape(mesh, mesh.elements[index]).measure;
  };
  if (isInWall)
    mesh.forEachElementNear([&](const Bounds& box) { return box.distanceTo(centre) < reach; }, leave);
  return std::isnormal(glm::length(outwards)) ? glm::normalize(outwards) : glm::dvec3(0, 0, 1);
}

}  // namespace

Point Domain::positionOfSite(std::size_t site) const {
  if (mesh) return pointOf(centreOf(*mesh, mesh->elements[site]));
  return pointOf(vectorOf(grid.origin) +
                 (glm::dvec3(vectorOf(grid.indexOf(site))) + (grid.isSolid() ? 0.5 : 0)) * grid.spacing);
}

Point Domain::placeInFile(Point position) const {
  return placement.toFile(pointOf(vectorOf(position) - vectorOf(grid.origin)));
}

std::int32_t Domain::nodeNear(Point point) const {
  if (!mesh) return nodeAt(nearestNode(grid, point));
  const std::size_t node = mesh->nearestNode(point).value_or(0);
  // The edges here may be longer than the mean.
  double reach = grid.spacing;
  for (const std::int32_t other : mesh->neighbours()[node])
    reach = std::max(reach, 0.7 * glm::distance(vectorOf(positionOf(node)),
                                                vectorOf(positionOf(static_cast<std::size_t>(other)))));
  return glm::distance(vectorOf(point), vectorOf(positionOf(node))) <= reach ? static_cast<std::int32_t>(node)
                                                                             : -1;
}

bool Domain::touchesLivingSite(std::size_t node) const {
  if (!grid.isSolid()) return isLiving(labels[node]);
  bool touches = false;
  forEachElementAt(node,
                   [&](std::size_t voxel, int /*corner*/) { touches = touches || isLiving(labels[voxel]); });
  return touches;
}

NodeIndex Domain::siteCounts() const {
  if (!grid.isSolid()) return {grid.nx, grid.ny, 1};
  return {grid.nx - (periodic.x ? 0 : 1), grid.ny - (periodic.y ? 0 : 1), grid.nz - 1};
}

Point Domain::outwardsAt(Point point, int reach) const {
  if (mesh) return pointOf(outwardsOfMesh(*mesh, point, reach * grid.spacing));
  const NodeIndex centre = nearestNode(grid, point);
  glm::dvec3 outwards(0, 0, 0.1);  // Where the tissue is the same all round, as in a sheet, this decides.
  for (int z = -reach; z <= reach && grid.isSolid(); ++z) {
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        if (nodeAt({centre.x + x, centre.y + y, centre.z + z}) >= 0) outwards -= glm::dvec3(x, y, z);
      }
    }
  }
  return pointOf(glm::normalize(outwards));
}

std::string Domain::nameOf(Point point) const {
  const std::array<double, 3> parts = {point.x, point.y, point.z};
  std::string text;
  for (std::size_t axis = 0; axis < (mesh ? 3 : dimensions()); ++axis)
    text += fmt::format("{}{:.4g}", axis == 0 ? "" : ", ", parts[axis]);
  return "(" + text + ") mm";
}

Grid gridRound(const Bounds& box, double spacing) {
  const glm::dvec3 steps = glm::clamp(glm::ceil(vectorOf(box.sides()) / spacing), 1.0, 1e9);
  const glm::ivec3 nodes = glm::ivec3(steps) + 1;
  return {nodes.x, nodes.y, spacing, "mm", nodes.z, pointOf(vectorOf(box.middle()) - steps * spacing / 2.0)};
}

Grid solidGridOver(Point extent, double spacing, Periodicity periodic, const std::string& origin) {
  constexpr double bytesAPlace = 32;
  constexpr double mostAlongASide = 16384;
  const glm::dvec3 nodes = glm::max(glm::round(glm::dvec3(extent.x, extent.y, extent.z) / spacing), 1.0) +
                           // Along a periodic axis, the last voxel ends at the first node.
                           glm::dvec3(periodic.x ? 0 : 1, periodic.y ? 0 : 1, 1);
  const double room = std::min<double>(static_cast<double>(physicalMemoryBytes()) / bytesAPlace,
                                       std::numeric_limits<std::int32_t>::max());
  const double excess = std::max(std::cbrt(nodes.x * nodes.y * nodes.z / room),
                                 std::max({nodes.x, nodes.y, nodes.z}) / mostAlongASide);
  if (!(excess <= 1)) {
    throw InputError(
        origin,
        fmt::format("{:.4g} x {:.4g} x {:.4g} mm at tissue.dx = {} mm is {:.0f} x {:.0f} x {:.0f} nodes, "
                    "more than this "
                    "computer can hold. Raise tissue.dx to well over {:.2g} mm, or make the tissue smaller.",
                    extent.x, extent.y, extent.z, spacing, nodes.x, nodes.y, nodes.z, spacing * excess));
  }
  return {static_cast<int>(nodes.x), static_cast<int>(nodes.y), spacing, "mm", static_cast<int>(nodes.z)};
}

Domain sampleDomain(const Grid& grid, Periodicity periodic, const std::string& origin,
                    const std::function<Site(Point centre)>& siteAt) {
  Domain domain{grid, periodic, std::vector<Label>(grid.nodeCount())};
  const Site first = siteAt(pointOf(glm::dvec3(grid.spacing / 2)));
  if (first.fibre || grid.isSolid()) domain.fibres.resize(grid.nodeCount());
  std::vector<float> depths(grid.isSolid() ? grid.nodeCount() : 0);
  const NodeIndex counts = domain.siteCounts();
#pragma omp parallel for collapse(2)
  for (int k = 0; k < counts.z; ++k) {
    for (int j = 0; j < counts.y; ++j) {
      for (int i = 0; i < counts.x; ++i) {
        const Site site = siteAt(pointOf((glm::dvec3(i, j, k) + 0.5) * grid.spacing));
        const std::size_t place = grid.nodeAt(i, j, k);
        domain.labels[place] = site.label;
        if (!domain.fibres.empty()) domain.fibres[place] = site.fibre.value_or(Direction{1, 0, 0});
        if (!depths.empty()) depths[place] = static_cast<float>(site.depth);
      }
    }
  }
  if (std::ranges::none_of(domain.labels, isLiving)) {
    throw InputError(
        origin,
        fmt::format("no voxel of {} mm lies in living tissue. Lower tissue.dx, or make the tissue thicker.",
                    grid.spacing));
  }
  if (!depths.empty()) domain.fields["transmural"] = std::move(depths);
  numberNodes(domain);
  return domain;
}

}  // namespace rotorlab
