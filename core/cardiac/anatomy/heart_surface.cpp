#include "core/cardiac/anatomy/heart_surface.h"

#include <algorithm>

#include "core/cardiac/anatomy/domain_fields.h"
#include "core/geometry/spread_points.h"
#include "core/geometry/vectors.h"
#include "core/mesh/element_shape.h"
#include "core/simulation/named_views.h"
#include "core/support/random.h"

namespace rotorlab {
namespace {

/// The nodes on the surface, each with a site that it belongs to.
std::vector<std::pair<std::int32_t, std::size_t>> nodesOnSurface(const Domain& domain) {
  std::vector<std::pair<std::int32_t, std::size_t>> found;
  if (domain.mesh) {
    for (const BoundaryFace& face : domain.mesh->boundary())
      found.emplace_back(face.triangle.nodes[0], face.element);
    return found;
  }
  for (std::size_t node = 0; node < domain.nodeCount(); ++node) {
    int filled = 0;
    std::size_t site = 0;
    domain.forEachElementAt(node, [&](std::size_t voxel, int /*corner*/) {
      if (domain.labels[voxel] == label::outside) return;
      ++filled;
      site = voxel;
    });
    if (filled < domain.cornerCount()) found.emplace_back(node, site);
  }
  return found;
}

}  // namespace

std::optional<VentricleFrame> findVentricles(const Domain& domain) {
  const std::vector<std::string> names = fieldNamesOf(domain);
  if (domain.dimensions() != 3 ||
      !std::ranges::includes(names, std::vector<std::string>{"apicobasal", "transmural", "ventricle"}))
    return std::nullopt;
  const std::vector<float> height = fieldAtSites(domain, "apicobasal");
  const std::vector<float> side = fieldAtSites(domain, "ventricle");
  const glm::dvec3 middle = vectorOf(domain.bounds().middle());
  // The plane that fits the height best, and the middles of the two ventricles.
  glm::dmat4 moments(0);
  glm::dvec4 withHeight(0);
  std::array<glm::dvec4, 2> sums{};
  for (std::size_t site = 0; site < side.size(); ++site) {
    const long ventricle = std::lround(side[site]);
    if (domain.labels[site] == label::outside || (ventricle != 1 && ventricle != 2)) continue;
    const glm::dvec4 place(vectorOf(domain.positionOfSite(site)) - middle, 1);
    moments += glm::outerProduct(place, place);
    withHeight += place * static_cast<double>(height[site]);
    if (height[site] > 0.4 && height[site] < 0.9) sums.at(static_cast<std::size_t>(ventricle - 1)) += place;
  }
  const glm::dvec4 plane = glm::inverse(moments) * withHeight;
  const double length = 1 / glm::length(glm::dvec3(plane));
  const glm::dvec3 basal = length * glm::dvec3(plane);
  const glm::dvec4 left = sums[0] / sums[0].w;
  const glm::dvec3 across = sums[1] / sums[1].w - left;
  const glm::dvec3 septal = glm::normalize(across - glm::dot(across, basal) * basal);
  if (!std::isfinite(glm::length(septal))) return std::nullopt;
  return VentricleFrame{pointOf(middle + glm::dvec3(left) + (1 - glm::dot(plane, left)) * length * basal),
                        pointOf(septal), pointOf(glm::cross(basal, septal)), pointOf(basal), length};
}

std::vector<SurfaceNode> sampleSurface(const Domain& domain, double gap) {
  const std::vector<float> height = fieldAtSites(domain, "apicobasal");
  const std::vector<float> depth = fieldAtSites(domain, "transmural");
  const std::vector<float> side = fieldAtSites(domain, "ventricle");
  std::vector<std::pair<std::int32_t, std::size_t>> nodes = nodesOnSurface(domain);
  // In the order of their numbers, the samples would line up along the grid.
  Random random(1);
  for (std::size_t i = 1; i < nodes.size(); ++i)
    std::swap(nodes[i], nodes[static_cast<std::size_t>(random.between(0, static_cast<double>(i + 1)))]);
  const int reach = static_cast<int>(std::ceil(2 / domain.grid.spacing));
  SpreadPoints taken(gap);
  std::vector<SurfaceNode> samples;
  for (const auto& [node, site] : nodes) {
    const Point place = domain.positionOf(static_cast<std::size_t>(node));
    if (!taken.tryToAdd(place)) continue;
    double pastMiddle = 0;
    domain.forEachElementAt(static_cast<std::size_t>(node), [&](std::size_t own, int /*corner*/) {
      if (domain.labels[own] != label::outside) pastMiddle += depth[own] - 0.45;
    });
    samples.push_back({node, place, domain.outwardsAt(place, reach),
                       static_cast<int>(std::lround(side[site])), height[site], pastMiddle < 0});
  }
  return samples;
}

std::vector<NamedView> viewsOfHeart(const Domain& domain, const VentricleFrame& frame, const Grid& box) {
  const auto cutThrough = [&](Point side, Point up, Point shares) {
    const Point offset = frame.toDomain(pointOf(frame.length * vectorOf(shares)));
    const glm::dvec3 place = vectorOf(frame.base) + vectorOf(offset);
    Settings view = cutViewFrom(frame.toDomain(side), frame.toDomain(up), box, pointOf(place));
    if (!domain.atria) return view;
    // The vessels may leave the picture.
    const glm::dvec3 shift = place - vectorOf(domain.bounds().middle()) - vectorOf(domain.scenery.shift);
    const glm::dvec3 own = vectorOf(frame.fromDomain(pointOf(shift))) / (2 * domain.radius);
    view["centre_x"] = {0.5 +
                        std::round(1000 * glm::dot(own, glm::cross(vectorOf(up), vectorOf(side)))) / 1000};
    view["centre_y"] = {0.5 + std::round(1000 * glm::dot(own, vectorOf(up))) / 1000};
    view["zoom"] = {1.2};
    return view;
  };
  const Point head = frame.alongBody({0, 0, 1});
  return {{"front", "Front", viewFrom(frame.alongBody({0, -1, 0}), head)},
          {"back", "Back", viewFrom(frame.alongBody({0, 1, 0}), head)},
          {"four-chambers", "Four chambers", cutThrough({0, 1, 0}, {0, 0, 1}, {0.2, -0.02, -0.22})},
          {"long-axis", "Long axis", cutThrough({-1, 0, 0}, {0, 0, 1}, {0.02, 0.1, -0.22})},
          {"short-axis", "Short axis", cutThrough({0, 0, -1}, {0, 1, 0}, {0.2, 0.08, -0.4})}};
}

}  // namespace rotorlab
