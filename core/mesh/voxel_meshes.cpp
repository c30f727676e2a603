#include "core/mesh/voxel_meshes.h"

#include "core/geometry/bounds.h"
#include "core/mesh/element_shape.h"

namespace rotorlab {
namespace {

double distanceToEdges(const Mesh& mesh, const Element& element, glm::dvec3 point) {
  double least = HUGE_VAL;
  for (std::size_t corner = 0; corner < element.size(); ++corner) {
    const glm::dvec3 from = cornerOf(mesh, element, corner);
    const glm::dvec3 along = cornerOf(mesh, element, (corner + 1) % element.size()) - from;
    const double share =
        std::clamp(glm::dot(point - from, along) / std::max(glm::dot(along, along), 1e-300), 0.0, 1.0);
    least = std::min(least, glm::distance(point, from + share * along));
  }
  return least;
}

bool takes(const Mesh& mesh, const Element& element, const ElementShape& shape, glm::dvec3 point,
           double reach) {
  constexpr double onAFace = -1e-9;
  const bool isInside = std::ranges::min(shape.weightsAt(point)) >= onAFace;
  if (element.size() == 4) return isInside;
  if (element.size() == 2 || !isInside) return distanceToEdges(mesh, element, point) <= reach;
  return std::abs(glm::dot(point - shape.first, areaVectorOf(mesh, element))) <= reach * shape.measure;
}

}  // namespace

std::vector<std::int32_t> elementsOfVoxels(const Mesh& mesh, const Grid& grid, double reach) {
  std::vector<std::int32_t> found(grid.nodeCount(), -1);
  const glm::dvec3 firstCentre = vectorOf(grid.origin) + grid.spacing / 2;
  for (const std::size_t size : {4U, 3U, 2U}) {
    for (std::size_t index = 0; index < mesh.elements.size(); ++index) {
      const Element& element = mesh.elements[index];
      if (element.size() != size) continue;
      Bounds box;
      for (const std::int32_t node : element.corners()) box.add(mesh.points[static_cast<std::size_t>(node)]);
      box = box.widenedBy(size == 4 ? 1e-6 * grid.spacing : reach);
      const ElementShape shape(mesh, element);
      const glm::ivec3 low(glm::ceil((vectorOf(box.low) - firstCentre) / grid.spacing));
      const glm::ivec3 high(glm::floor((vectorOf(box.high) - firstCentre) / grid.spacing));
      forEachBetween(grid, low, glm::min(high, lastNodeOf(grid) - 1), [&](glm::ivec3 at, std::size_t voxel) {
        if (takes(mesh, element, shape, firstCentre + glm::dvec3(at) * grid.spacing, reach))
          found[voxel] = static_cast<std::int32_t>(index);
      });
    }
  }
  return found;
}

DerivedMesh tetrahedraOfVoxels(const Grid& grid, const std::function<bool(std::size_t voxel)>& isFilled) {
  // Kuhn's subdivision: each tetrahedron is a path along edges from corner 0 to corner 7, through these two.
  constexpr std::array<std::pair<int, int>, 6> paths = {{{1, 3}, {1, 5}, {2, 3}, {2, 6}, {4, 5}, {4, 6}}};
  DerivedMesh mesh;
  std::vector<std::int32_t> nodeAtPlace(grid.nodeCount(), -1);
  forEachBetween(grid, glm::ivec3(0), lastNodeOf(grid) - 1, [&](glm::ivec3 low, std::size_t voxel) {
    if (!isFilled(voxel)) return;
    const auto nodeAt = [&](int corner) {
      const NodeIndex index = nodeOf(low + cubeCorner(corner));
      std::int32_t& node = nodeAtPlace[grid.nodeAt(index)];
      if (node < 0) {
        node = static_cast<std::int32_t>(mesh.points.size());
        mesh.points.push_back(grid.positionOf(index));
      }
      return node;
    };
    for (const auto& [second, third] : paths)
      mesh.add({{nodeAt(0), nodeAt(second), nodeAt(third), nodeAt(7)}}, static_cast<std::int32_t>(voxel));
  });
  return mesh;
}

}  // namespace rotorlab
