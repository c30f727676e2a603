#include "core/cardiac/anatomy/region_map.h"

#include <algorithm>
#include <limits>
#include <span>

#include "core/cardiac/anatomy/grid_selection.h"
#include "core/geometry/vectors.h"

namespace rotorlab {

namespace {

std::vector<std::size_t> withoutRepeats(std::vector<std::size_t> numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  return numbers;
}

void addLinksAt(const Domain& domain, std::size_t element, std::vector<std::size_t>& elements) {
  domain.forEachNodeIn(element, [&](std::size_t node) {
    domain.forEachElementAt(node, [&](std::size_t other, int /*corner*/) {
      if (domain.sections[other].isLink()) elements.push_back(other);
    });
  });
}

/// A link to a wall that is scar would otherwise carry the wave on to that wall's nodes.
bool joinsLivingWalls(const Domain& domain, const std::vector<Label>& labels, std::size_t link) {
  return std::ranges::all_of(domain.mesh->elements[link].corners(), [&](std::size_t node) {
    return std::ranges::any_of(domain.mesh->elementsAt()[node], [&](std::size_t other) {
      return !domain.sections[other].isLink() && isLiving(labels[other]);
    });
  });
}

}  // namespace

RegionMap::RegionMap(std::shared_ptr<const Domain> domain, std::vector<Label> labels)
    : domain_(std::move(domain)),
      labels_(std::move(labels)),
      conducting_(labels_.size()),
      codes_(domain_->nodeCount()) {
#pragma omp parallel for
  for (std::size_t element = 0; element < labels_.size(); ++element)
    conducting_[element] = findWhetherElementConducts(element) ? 1 : 0;
#pragma omp parallel for
  for (std::size_t node = 0; node < codes_.size(); ++node) codes_[node] = findCode(node);

  std::vector<std::size_t> counts(node_code::region + 1);
  for (std::size_t node = 0; node < codes_.size(); ++node) {
    ++counts[cellAt(node)];
    tissueCount_ += isTissue(node) ? 1 : 0;
  }
  for (Label region = label::tissue; region <= node_code::region; ++region) {
    if (counts[region] > 0) cellCounts_[region] = counts[region];
  }
}

std::vector<std::size_t> RegionMap::elementsAffectedBy(const std::vector<Label>& labels) const {
  std::vector<std::size_t> elements;
  for (std::size_t site = 0; site < labels.size(); ++site) {
    if (labels[site] == labels_[site]) continue;
    if (domain_->grid.isSolid()) {
      elements.push_back(site);
      if (domain_->mesh) addLinksAt(*domain_, site, elements);
    } else {
      domain_->forEachElementAt(site,
                                [&](std::size_t element, int /*corner*/) { elements.push_back(element); });
    }
  }
  return withoutRepeats(std::move(elements));
}

std::vector<std::size_t> RegionMap::nodesAffectedBy(const std::vector<Label>& labels) const {
  std::vector<std::size_t> nodes;
  for (const std::size_t element : elementsAffectedBy(labels))
    domain_->forEachNodeIn(element, [&](std::size_t node) { nodes.push_back(node); });
  return withoutRepeats(std::move(nodes));
}

RegionMap RegionMap::relabelled(std::vector<Label> labels) const {
  RegionMap next = *this;
  next.labels_ = std::move(labels);
  for (const std::size_t element : elementsAffectedBy(next.labels_))
    next.conducting_[element] = next.findWhetherElementConducts(element) ? 1 : 0;
  for (const std::size_t node : nodesAffectedBy(next.labels_)) {
    next.codes_[node] = next.findCode(node) | (codes_[node] & node_code::blocked);
    if (cellAt(node) != 0) --next.cellCounts_[cellAt(node)];
    if (next.cellAt(node) != 0) ++next.cellCounts_[next.cellAt(node)];
    next.tissueCount_ = next.tissueCount_ + (next.isTissue(node) ? 1 : 0) - (isTissue(node) ? 1 : 0);
  }
  std::erase_if(next.cellCounts_, [](const auto& entry) { return entry.second == 0; });
  return next;
}

void RegionMap::block(const std::vector<std::int32_t>& nodes) {
  for (NodeCode& code : codes_) code &= static_cast<NodeCode>(~node_code::blocked);
  for (const std::int32_t node : nodes) codes_.at(static_cast<std::size_t>(node)) |= node_code::blocked;
}

bool RegionMap::findWhetherElementConducts(std::size_t element) const {
  if (domain_->mesh && domain_->sections[element].isLink())
    return isLiving(labels_[element]) && joinsLivingWalls(*domain_, labels_, element);
  if (domain_->grid.isSolid()) return isLiving(labels_[element]);
  int living = 0;
  domain_->forEachCorner(
      element, [&](std::size_t site, int /*corner*/) { living += isLiving(labels_[site]) ? 1 : 0; });
  return living == domain_->cornerCount();
}

NodeCode RegionMap::findCode(std::size_t node) const {
  static thread_local std::vector<Label> around;
  around.clear();
  domain_->forEachElementAt(node, [&](std::size_t element, int /*corner*/) {
    if (elementConducts(element)) around.push_back(labels_[element]);
  });
  const NodeCode conducts = around.empty() ? 0 : node_code::conducts;
  if (domain_->grid.isSolid()) return conducts | commonestOf<Label>(around);
  const Label own = labels_[node] == label::scar ? domain_->labels[node] : labels_[node];
  return isLiving(own) ? conducts | own : 0;
}

bool RegionMap::hasSameCells(const RegionMap& other) const {
  // Without an early exit, the compiler can vectorise this.
  unsigned differing = 0;
#pragma omp simd reduction(| : differing)
  for (std::size_t node = 0; node < codes_.size(); ++node) differing |= codes_[node] ^ other.codes_[node];
  return (differing & node_code::region) == 0;
}

std::int32_t RegionMap::nearestNode(Point point, NodeCode mask) const {
  if (domain_->mesh) {
    return static_cast<std::int32_t>(
        domain_->mesh->nearestNode(point, [&](std::size_t node) { return (codes_[node] & mask) != 0; })
            .value_or(0));
  }
  const NodeIndex place = rotorlab::nearestNode(domain_->grid, point);
  std::int32_t nearest = domain_->nodeAt(place);
  if (nearest >= 0 && (codes_[static_cast<std::size_t>(nearest)] & mask) != 0) return nearest;
  nearest = 0;
  int least = std::numeric_limits<int>::max();
  for (std::size_t node = 0; node < codes_.size(); ++node) {
    if ((codes_[node] & mask) == 0) continue;
    const glm::ivec3 offset = vectorOf(domain_->indexOf(node)) - vectorOf(place);
    const int squared = offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
    if (squared >= least) continue;
    least = squared;
    nearest = static_cast<std::int32_t>(node);
  }
  return nearest;
}

std::vector<Trail> RegionMap::outlines() const {
  const Grid& grid = domain_->grid;
  std::vector<Trail> lines;
  if (grid.isSolid() || cellCounts_.size() < 2) return lines;
  // First the edges that run along y, between neighbours in x, and then the others.
  for (const auto& [across, along] :
       {std::pair{glm::ivec3(1, 0, 0), glm::ivec3(0, 1, 0)}, {{0, 1, 0}, {1, 0, 0}}}) {
    const auto isEdge = [&, step = across](glm::ivec3 at) {
      if (!grid.contains(nodeOf(at)) || !grid.contains(nodeOf(at + step))) return false;
      const Label here = labels_[grid.nodeAt(nodeOf(at))];
      const Label there = labels_[grid.nodeAt(nodeOf(at + step))];
      return here != there && isLiving(here) && isLiving(there);
    };
    const std::size_t stride = grid.nodeAt(nodeOf(across));
    const glm::dvec3 toCorner = glm::dvec3(across - along) / 2.0;
    forEachNodeOf(grid, [&, step = along](glm::ivec3 start, std::size_t place) {
      if (labels_[place] == labels_[std::min(place + stride, labels_.size() - 1)]) return;
      if (!isEdge(start) || isEdge(start - step)) return;
      glm::ivec3 end = start;
      while (isEdge(end)) end += step;
      lines.push_back({{pointOf((glm::dvec3(start) + toCorner) * grid.spacing),
                        pointOf((glm::dvec3(end) + toCorner) * grid.spacing)},
                       neutralColour,
                       false});
    });
  }
  return lines;
}

}  // namespace rotorlab
