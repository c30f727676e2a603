#include "core/mesh/indexed_mesh.h"

#include <glm/gtc/bitfield.hpp>
#include <numeric>

#include "core/geometry/vectors.h"

namespace rotorlab {
namespace {

std::vector<std::int32_t> usedNodesAlongMortonCurve(const Mesh& mesh, const Bounds& bounds) {
  std::vector<bool> isUsed(mesh.points.size());
  for (const Element& element : mesh.elements) {
    for (const std::int32_t node : element.corners()) isUsed[static_cast<std::size_t>(node)] = true;
  }
  const double scale = 65535 / std::max(bounds.longestSide(), 1e-300);
  std::vector<std::pair<std::uint64_t, std::int32_t>> keys;
  for (std::size_t node = 0; node < isUsed.size(); ++node) {
    if (!isUsed[node]) continue;
    const glm::u16vec3 cell((vectorOf(mesh.points[node]) - vectorOf(bounds.low)) * scale);
    keys.emplace_back(glm::bitfieldInterleave(cell.x, cell.y, cell.z), node);
  }
  std::ranges::sort(keys);
  std::vector<std::int32_t> order(keys.size());
  std::ranges::transform(keys, order.begin(), [](const auto& key) { return key.second; });
  return order;
}

}  // namespace

IndexedMesh::IndexedMesh(Mesh mesh, Renumbering& renumbering)
    : Mesh(std::move(mesh)), bounds_(boundsOf(*this)) {
  renumbering.newOfNode = reorderNodes(usedNodesAlongMortonCurve(*this, bounds_));
  renumbering.oldOfElement = sortElements();
  const std::vector<std::int32_t> withinBlocks = reorderNodes(nodesByRowLength());
  for (std::int32_t& node : renumbering.newOfNode)
    node = node < 0 ? -1 : withinBlocks[static_cast<std::size_t>(node)];
  elementsAt_ = elementsOfNodes(*this);
  neighbours_ = neighboursOfNodes(*this, elementsAt_);
  findBoxes();
}

std::vector<std::int32_t> IndexedMesh::reorderNodes(const std::vector<std::int32_t>& order) {
  std::vector<std::int32_t> newOfOld(points.size(), -1);
  std::vector<Point> ordered(order.size());
  for (std::size_t node = 0; node < order.size(); ++node) {
    newOfOld[static_cast<std::size_t>(order[node])] = static_cast<std::int32_t>(node);
    ordered[node] = points[static_cast<std::size_t>(order[node])];
  }
  points = std::move(ordered);
#pragma omp parallel for
  for (Element& element : elements) {
    for (std::int32_t& node : element.nodes) node = node < 0 ? -1 : newOfOld[static_cast<std::size_t>(node)];
  }
  return newOfOld;
}

/// By their highest node, with a counting sort.
std::vector<std::int32_t> IndexedMesh::sortElements() {
  const auto keyOf = [](const Element& element) {
    return static_cast<std::size_t>(std::ranges::max(element.nodes));
  };
  std::vector<std::uint32_t> next(points.size() + 1);
  for (const Element& element : elements) ++next[keyOf(element) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Element> sorted(elements.size());
  std::vector<std::int32_t> oldOfNew(elements.size());
  for (std::size_t old = 0; old < elements.size(); ++old) {
    const std::size_t place = next[keyOf(elements[old])]++;
    sorted[place] = elements[old];
    oldOfNew[place] = static_cast<std::int32_t>(old);
  }
  elements = std::move(sorted);
  return oldOfNew;
}

std::vector<std::int32_t> IndexedMesh::nodesByRowLength() const {
  const NodeRows rows = neighboursOfNodes(*this, elementsOfNodes(*this));
  std::vector<std::int32_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t first = 0; first < order.size(); first += blockSize) {
    std::ranges::stable_sort(std::span(order).subspan(first, std::min(blockSize, order.size() - first)), {},
                             [&](std::int32_t node) { return rows[static_cast<std::size_t>(node)].size(); });
  }
  return order;
}

void IndexedMesh::findBoxes() {
  nodeBoxes_.resize((points.size() + blockSize - 1) / blockSize);
  for (std::size_t node = 0; node < points.size(); ++node) nodeBoxes_[node / blockSize].add(points[node]);
  elementBoxes_.resize((elements.size() + blockSize - 1) / blockSize);
  for (std::size_t element = 0; element < elements.size(); ++element) {
    dimensions_ = std::max(dimensions_, elements[element].size() - 1);
    for (const std::int32_t node : elements[element].corners())
      elementBoxes_[element / blockSize].add(points[static_cast<std::size_t>(node)]);
  }
}

const std::vector<BoundaryFace>& IndexedMesh::boundary() const {
  std::call_once(findsBoundary_, [this] { boundary_ = boundaryOf(*this, elementsAt_); });
  return boundary_;
}

std::optional<std::size_t> IndexedMesh::nearestNode(Point place,
                                                    const std::function<bool(std::size_t)>& accepts) const {
  std::optional<std::size_t> nearest;
  double least = HUGE_VAL;
  const auto consider = [&](std::size_t node) {
    const double distance = glm::distance(vectorOf(points[node]), vectorOf(place));
    if (distance >= least || (accepts && !accepts(node))) return;
    least = distance;
    nearest = node;
  };
  // The boxes that hold the place come first, since what they give rules most others out.
  forEachNodeNear([&](const Bounds& box) { return box.contains(place); }, consider);
  forEachNodeNear(
      [&](const Bounds& box) {
        return box.widenedBy(least).contains(place) && box.distanceTo(place) < least;
      },
      consider);
  return nearest;
}

}  // namespace rotorlab
