#include <fmt/ranges.h>

#include <set>

#include "core/cardiac/anatomy/grid_selection.h"
#include "core/cardiac/shapes/file_frame.h"
#include "core/cardiac/shapes/mesh_plan.h"
#include "core/geometry/nearest_points.h"
#include "core/mesh/element_shape.h"
#include "core/mesh/voxel_meshes.h"
#include "core/support/progress.h"

namespace rotorlab {
namespace {

/// A grid, and the element of MeshPlan::tissue that each of its voxels belongs to.
struct Voxels {
  Grid grid;
  Point extent;
  std::vector<std::int32_t> elements;
};

/// A voxel takes its tag and its arrays from the triangle whose centre is nearest.
Voxels voxelsInsideSurface(const MeshPlan& plan) {
  Surface surface = plan.surface();
  const Point low = surface.bounds()[0];
  for (Point& point : surface.points)
    point = pointOf((vectorOf(point) - vectorOf(low)) * plan.source.millimetres);
  Voxels voxels{.extent = surface.bounds()[1]};
  voxels.grid = solidGridOver(voxels.extent, plan.spacing, {}, plan.path);
  const std::vector<std::uint8_t> inside = voxelsInside(surface, voxels.grid);
  voxels.grid.origin = pointOf(vectorOf(low) * plan.source.millimetres);
  std::vector<Point> centres;
  centres.reserve(plan.tissue.elements.size());
  for (const Element& triangle : plan.tissue.elements)
    centres.push_back(pointOf(centreOf(plan.tissue, triangle) - plan.spacing / 2));
  const NearestPoints nearest(std::move(centres));
  voxels.elements.resize(inside.size(), -1);
  const bool hasData = plan.isInFileFrame || !plan.source.file->arrays.empty();
#pragma omp parallel for schedule(dynamic, 4096)
  for (std::size_t voxel = 0; voxel < inside.size(); ++voxel) {
    if (inside[voxel] == 0) continue;
    voxels.elements[voxel] =
        hasData
            ? static_cast<std::int32_t>(nearest.to(voxels.grid.positionOf(voxels.grid.indexOf(voxel))).index)
            : 0;
  }
  return voxels;
}

Voxels voxelsOfElements(const MeshPlan& plan, std::vector<std::string>& notices) {
  // Any thinner, and a slanting wall or line would fall apart.
  const double leastThickness = (plan.counts[0] > 0 ? 1.75 : 1.001) * plan.spacing;
  const bool hasThinParts = plan.counts[0] + plan.counts[1] > 0;
  const double reach = hasThinParts ? std::max(plan.thickness, leastThickness) / 2 : 0;
  if (hasThinParts) {
    notices.push_back(
        fmt::format("As voxels, the mesh's triangles and lines are {:.3g} mm thick. Walls that come closer "
                    "to one another than {:.3g} mm "
                    "may be joined.",
                    2 * reach, 2 * reach + 1.75 * plan.spacing));
  }
  const Bounds box = boundsOf(plan.tissue).widenedBy(reach);
  Voxels voxels{solidGridOver(box.sides(), plan.spacing, {}, plan.path), box.sides()};
  voxels.grid.origin = box.low;
  voxels.elements = elementsOfVoxels(plan.tissue, voxels.grid, reach);
  return voxels;
}

/// The scar that insulates a tag may be thinner than a voxel, so it is laid again among the voxels.
bool breaksInsulation(const MeshPlan& plan, const Grid& grid, const std::vector<std::int32_t>& elementOfVoxel,
                      std::size_t voxel) {
  const auto isInsulated = [&](std::int32_t element) {
    return plan.insulated.contains(plan.tags[static_cast<std::size_t>(element)]);
  };
  if (plan.insulated.empty() || !isInsulated(elementOfVoxel[voxel])) return false;
  const glm::ivec3 centre = vectorOf(grid.indexOf(voxel));
  bool touches = false;
  forEachBetween(grid, centre - 1, centre + 1, [&](glm::ivec3 /*index*/, std::size_t other) {
    const std::int32_t element = elementOfVoxel[other];
    touches = touches || (element >= 0 && !isInsulated(element) &&
                          isLiving(plan.labels[static_cast<std::size_t>(element)]));
  });
  return touches;
}

/// The nearest corner of a voxel, if there is one within two spacings or so.
std::int32_t nodeRound(const Domain& domain, Point place) {
  const glm::ivec3 centre = vectorOf(nearestNode(domain.grid, place));
  std::pair<double, std::int32_t> best(HUGE_VAL, domain.nodeAt(nodeOf(centre)));
  if (best.second >= 0) return best.second;
  forEachBetween(domain.grid, centre - 2, centre + 2, [&](glm::ivec3 index, std::size_t at) {
    if (domain.nodeAtPlace[at] >= 0)
      best = std::min(best, {glm::distance(vectorOf(domain.grid.positionOf(nodeOf(index))), vectorOf(place)),
                             domain.nodeAtPlace[at]});
  });
  return best.second;
}

FileMesh fileMeshOnVoxels(const Domain& domain, const MeshPlan& plan, std::vector<std::string>& notices) {
  FileMesh onFile{plan.source.file, std::vector<std::int32_t>(plan.tissue.points.size(), -1)};
  std::vector<bool> isUsed(plan.tissue.points.size());
  for (const std::int32_t source : plan.tissue.sources) {
    for (const std::int32_t node : onFile.mesh->elements[static_cast<std::size_t>(source)].corners())
      isUsed[static_cast<std::size_t>(node)] = true;
  }
  std::size_t missed = 0;
  for (std::size_t node = 0; node < isUsed.size(); ++node) {
    if (!isUsed[node]) continue;
    onFile.valueIndices[node] = nodeRound(domain, plan.tissue.points[node]);
    missed += onFile.valueIndices[node] < 0 ? 1 : 0;
  }
  onFile.addCurvedNodes(
      [&](Point place) { return nodeRound(domain, pointOf(vectorOf(place) * plan.source.millimetres)); });
  if (missed > 0) {
    notices.push_back(
        fmt::format("{} of the mesh's nodes are in parts too thin for voxels of {:g} mm, and get no results. "
                    "Lower tissue.dx, or set "
                    "tissue.method = elements.",
                    missed, plan.spacing));
  }
  return onFile;
}

void noteLostTags(const Domain& domain, const MeshPlan& plan, std::vector<std::string>& notices) {
  if (plan.tags.empty()) return;
  std::set<std::int32_t> lost;
  for (const std::int32_t source : plan.tissue.sources)
    lost.insert(plan.tags[static_cast<std::size_t>(source)]);
  for (std::size_t site = 0; site < domain.labels.size(); ++site) {
    if (domain.labels[site] != label::outside) lost.erase(domain.fileLabels[site]);
  }
  if (lost.empty()) return;
  notices.push_back(fmt::format(
      "At tissue.dx = {} mm, nothing is left of the label {} of the shape's file. Lower tissue.dx, or set "
      "tissue.method = elements.",
      plan.spacing, fmt::join(lost, ", ")));
}

}  // namespace

Domain domainOfVoxels(const MeshPlan& plan, const FibreRule* uniform, std::vector<std::string>& notices) {
  const std::string task = "Making voxels";
  reportProgress(task, 0);
  Voxels voxels =
      plan.method == MeshPlan::Method::Filled ? voxelsInsideSurface(plan) : voxelsOfElements(plan, notices);
  reportProgress(task, 0.6);
  MeshSource source = plan.source;
  source.elementOfSite = std::move(voxels.elements);
  for (std::int32_t& element : source.elementOfSite)
    element = element < 0 ? -1 : plan.tissue.sources[static_cast<std::size_t>(element)];
  const Grid& grid = voxels.grid;
  Domain domain = sampleDomain(grid, {}, plan.path, [&](Point centre) {
    const std::size_t voxel = grid.nodeAt(nodeOf(vectorOf(centre) / grid.spacing));
    const std::int32_t element = source.elementOfSite[voxel];
    if (element < 0) return Site();
    Site site = plan.fibres ? Site{.fibre = source.fibreAt(*plan.fibres, voxel,
                                                           pointOf(vectorOf(grid.origin) + vectorOf(centre)))}
                            : uniform->siteAt(centre.z / voxels.extent.z);
    site.label = breaksInsulation(plan, grid, source.elementOfSite, voxel)
                     ? label::scar
                     : plan.labels[static_cast<std::size_t>(element)];
    return site;
  });
  domain.isInsideSurface = plan.method == MeshPlan::Method::Filled;
  if (!plan.tags.empty()) {
    domain.fileLabels.resize(domain.labels.size());
    std::ranges::transform(source.elementOfSite, domain.fileLabels.begin(), [&](std::int32_t element) {
      return element < 0 ? 0 : plan.tags[static_cast<std::size_t>(element)];
    });
  }
  noteLostTags(domain, plan, notices);
  if (plan.isInFileFrame) {
    // The height in the box is no depth in the wall of a mesh.
    domain.fields.erase("transmural");
    placeInFileFrame(domain, source.millimetres);
    domain.fileMesh = std::make_shared<FileMesh>(fileMeshOnVoxels(domain, plan, notices));
    domain.source = std::move(source);
  } else {
    domain.grid.origin = {};
    placeFromCorner(domain, {plan.surface().bounds()[0]}, source.millimetres, notices);
  }
  reportProgress(task, 1);
  return domain;
}

}  // namespace rotorlab
