#include "core/tissue/coupling.h"

#include <algorithm>
#include <limits>
#include <map>

namespace rotorlab {
namespace {

using Signs = std::array<int, 3>;

NodeIndex stepAlong(std::size_t axis, int sign, NodeIndex from = {}) {
  return {from.x + (axis == 0 ? sign : 0), from.y + (axis == 1 ? sign : 0), from.z + (axis == 2 ? sign : 0)};
}

std::size_t sideOf(int sign) {
  return sign > 0 ? 1 : 0;
}

}  // namespace

/// Calls visit(voxel, the directions in which it lies from the node).
template <typename Visit>
void Coupling::forEachConductingVoxel(std::size_t node, Visit visit) const {
  const NodeIndex at = anatomy_->indexOf(node);
  for (int octant = 0; octant < 8; ++octant) {
    const NodeIndex below{octant & 1, octant >> 1 & 1, octant >> 2};
    if (at.x < below.x || at.y < below.y || at.z < below.z) continue;
    const std::size_t voxel = anatomy_->placeOfNode[node] - anatomy_->grid.nodeAt(below);
    if (rules_.conductivities[rules_.labels[voxel]] > 0)
      visit(voxel, Signs{1 - 2 * below.x, 1 - 2 * below.y, 1 - 2 * below.z});
  }
}

Coupling::Coupling(std::shared_ptr<const Anatomy> anatomy, Rules rules)
    : anatomy_(std::move(anatomy)), rules_(std::move(rules)), regions_(anatomy_->nodeCount()) {
  findNeighbours();
#pragma omp parallel for
  for (std::size_t node = 0; node < regions_.size(); ++node) {
    std::array<int, label::last + 1> votes{};
    forEachConductingVoxel(node, [&](std::size_t voxel, Signs /*signs*/) { ++votes[rules_.labels[voxel]]; });
    regions_[node] = static_cast<std::uint8_t>(std::ranges::max_element(votes) - votes.begin());
  }
}

void Coupling::findNeighbours() {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const int sign : {-1, 1}) neighbours_.push_back(stepAlong(axis, sign));
  }
  for (const std::array<std::size_t, 2> plane : {std::array<std::size_t, 2>{0, 1}, {0, 2}, {1, 2}}) {
    const auto slants = [&](std::uint32_t place) {
      return rules_.labels[place] != label::outside &&
             anatomy_->fibres[place][plane[0]] * anatomy_->fibres[place][plane[1]] != 0;
    };
    if (rules_.anisotropy == 1 || std::ranges::none_of(anatomy_->placeOfNode, slants)) continue;
    slantedPlanes_.push_back(plane);
    for (const int first : {-1, 1}) {
      for (const int second : {-1, 1})
        neighbours_.push_back(stepAlong(plane[1], second, stepAlong(plane[0], first)));
    }
  }
}

double Coupling::massOf(std::size_t node) const {
  double mass = 0;
  forEachConductingVoxel(node, [&](std::size_t /*voxel*/, Signs /*signs*/) { mass += 1.0 / 8; });
  return mass;
}

Coupling::Row Coupling::rowOf(std::size_t node) const {
  const double across = 1 / rules_.anisotropy;
  Row row{};
  int voxels = 0;
  forEachConductingVoxel(node, [&](std::size_t voxel, Signs signs) {
    const double conductivity = rules_.conductivities[rules_.labels[voxel]];
    const Direction& fibre = anatomy_->fibres[voxel];
    const auto alongFibre = [&](std::size_t k, std::size_t l) {
      return conductivity * (1 - across) * fibre[k] * fibre[l];
    };
    for (std::size_t k = 0; k < 3; ++k)
      row[2 * k + sideOf(signs[k])] += conductivity * across + alongFibre(k, k);
    std::size_t first = 6;
    for (const auto [k, l] : slantedPlanes_) {
      row[first + 2 * sideOf(signs[k]) + sideOf(signs[l])] += signs[k] * signs[l] * alongFibre(k, l);
      first += 4;
    }
    ++voxels;
  });
  // A voxel gives a quarter of its tensor to each link, and an eighth of its volume to the node.
  for (double& weight : row) weight *= 2.0 / std::max(voxels, 1);
  return row;
}

EllMatrix Coupling::matrix(std::size_t first, std::size_t count, std::size_t block) const {
  const std::size_t width = neighbours_.size();
  EllMatrix result{std::vector<std::int32_t>(count * width), std::vector<double>(count * width)};
#pragma omp parallel for
  for (std::size_t local = 0; local < count; ++local) {
    const bool exists = first + local < regions_.size();
    const Row row = exists ? rowOf(first + local) : Row();
    const NodeIndex at = exists ? anatomy_->indexOf(first + local) : NodeIndex();
    for (std::size_t k = 0; k < width; ++k) {
      const std::size_t entry = (local / block * width + k) * block + local % block;
      const NodeIndex step = neighbours_[k];
      result.weights[entry] = row[k];
      result.columns[entry] = row[k] == 0 ? static_cast<std::int32_t>(local)
                                          : anatomy_->nodeAt({at.x + step.x, at.y + step.y, at.z + step.z}) -
                                                static_cast<std::int32_t>(first);
    }
  }
  return result;
}

std::optional<StencilTable> Coupling::stencil() const {
  if (!anatomy_->isBox()) return std::nullopt;
  StencilTable table{std::vector<std::uint16_t>(regions_.size())};
  std::map<Row, std::uint16_t> known;
  auto last = known.end();
  for (std::size_t node = 0; node < regions_.size(); ++node) {
    const Row row = rowOf(node);
    if (last == known.end() || last->first != row) {
      if (known.size() == std::numeric_limits<std::uint16_t>::max()) return std::nullopt;
      const auto [entry, isNew] = known.emplace(row, static_cast<std::uint16_t>(known.size()));
      if (isNew)
        table.weights.insert(table.weights.end(), row.begin(), row.begin() + std::ssize(neighbours_));
      last = entry;
    }
    table.rowOfNode[node] = last->second;
  }
  return table;
}

}  // namespace rotorlab
