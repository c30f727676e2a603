#include "core/cardiac/anatomy/selection.h"

#include "core/cardiac/anatomy/spatial_formula.h"
#include "core/mesh/element_shape.h"

namespace rotorlab {
namespace {

/// Files hold coordinates to six or seven digits, and a node that is meant to be on a face must count.
double slackOf(const Domain& domain) {
  return 1e-4 * domain.grid.spacing;
}

Selection::Space spaceOf(Point from, Point to, double radius, double margin) {
  Bounds box;
  box.add(from);
  box.add(to);
  return {box.widenedBy(margin), from, to, radius};
}

}  // namespace

bool Selection::Space::contains(Point point) const {
  if (!box.contains(point)) return false;
  const glm::dvec3 along = vectorOf(to) - vectorOf(from);
  const glm::dvec3 offset = vectorOf(point) - vectorOf(from);
  const double share =
      std::clamp(glm::dot(offset, along) / std::max(glm::dot(along, along), 1e-300), 0.0, 1.0);
  return glm::length(offset - share * along) <= radius;
}

Selection Selection::ofShares(const Domain& domain, Point first, Point second) {
  if (!domain.mesh) return {GridSelection::ofShares(domain.grid, first, second)};
  const auto placeAt = [box = domain.bounds()](Point shares) {
    return pointOf(glm::mix(vectorOf(box.low), vectorOf(box.high), vectorOf(shares)));
  };
  return between(domain, placeAt(first), placeAt(second));
}

Selection Selection::between(const Domain& domain, Point first, Point second) {
  if (!domain.mesh) return {GridSelection::between(domain.grid, first, second)};
  const double diagonal = glm::distance(vectorOf(first), vectorOf(second));
  if (diagonal == 0) return stroke(domain, first, second, 0);
  return {.inSpace = spaceOf(first, second, diagonal + domain.grid.spacing, slackOf(domain))};
}

Selection Selection::stroke(const Domain& domain, Point from, Point to, double radius) {
  if (!domain.mesh) return {GridSelection::stroke(domain.grid, from, to, radius, domain.periodic)};
  radius += slackOf(domain);
  Selection selection{.inSpace = spaceOf(from, to, radius, radius)};
  if (const std::int32_t node = domain.nodeNear(from); node >= 0 && selection.nodes(domain).empty())
    selection.inSpace = spaceOf(domain.positionOf(static_cast<std::size_t>(node)), to, radius, radius);
  return selection;
}

Selection Selection::where(const Domain& domain, const std::string& condition) {
  const bool isOfVoxels = domain.grid.isSolid() && !domain.mesh;
  const std::vector<double> holds =
      (isOfVoxels ? valuesAtSites : valuesAtNodes)({condition, "where"}, domain);
  std::vector<std::int32_t> nodes;
  for (std::size_t node = 0; node < domain.nodeCount(); ++node) {
    bool isIn = !isOfVoxels && holds[node] != 0;
    if (isOfVoxels) {
      domain.forEachElementAt(node, [&](std::size_t voxel, int /*corner*/) {
        isIn = isIn || (isLiving(domain.labels[voxel]) && holds[voxel] != 0);
      });
    }
    if (isIn) nodes.push_back(static_cast<std::int32_t>(node));
  }
  return {.condition = condition,
          .nodesOfCondition = std::make_shared<std::vector<std::int32_t>>(std::move(nodes))};
}

std::vector<std::int32_t> Selection::nodes(const Domain& domain) const {
  if (nodesOfCondition) return *nodesOfCondition;
  std::vector<std::int32_t> found;
  if (domain.mesh) {
    domain.mesh->forEachNodeNear([this](const Bounds& box) { return box.meets(inSpace.box); },
                                 [&](std::size_t node) {
                                   if (inSpace.contains(domain.mesh->points[node]))
                                     found.push_back(static_cast<std::int32_t>(node));
                                 });
  } else {
    onGrid.forEachNode(domain.grid, [&](std::size_t place) {
      if (domain.nodeAtPlace[place] >= 0) found.push_back(domain.nodeAtPlace[place]);
    });
  }
  return found;
}

std::vector<std::size_t> Selection::sites(const Domain& domain) const {
  std::vector<std::size_t> found;
  if (domain.mesh) {
    domain.mesh->forEachElementNear([this](const Bounds& box) { return box.meets(inSpace.box); },
                                    [&](std::size_t site) {
                                      if (inSpace.contains(domain.positionOfSite(site)))
                                        found.push_back(site);
                                    });
  } else {
    onGrid.forEachNode(domain.grid, [&](std::size_t site) { found.push_back(site); });
  }
  return found;
}

bool Selection::contains(const Domain& domain, Point point) const {
  return domain.mesh ? inSpace.contains(point)
                     : onGrid.contains(domain.grid, nearestNode(domain.grid, point));
}

}  // namespace rotorlab
