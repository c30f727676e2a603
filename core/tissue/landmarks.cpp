#include "core/tissue/landmarks.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <numeric>

namespace rotorlab {

std::int32_t nearestCell(const Coupling& coupling, NodeIndex place) {
  const Anatomy& anatomy = coupling.anatomy();
  std::int32_t nearest = anatomy.nodeAt(place);
  if (nearest >= 0 && coupling.regions()[static_cast<std::size_t>(nearest)] != 0) return nearest;
  nearest = 0;
  int least = std::numeric_limits<int>::max();
  for (std::size_t node = 0; node < anatomy.nodeCount(); ++node) {
    const NodeIndex at = anatomy.indexOf(node);
    const int squared = (at.x - place.x) * (at.x - place.x) + (at.y - place.y) * (at.y - place.y) +
                        (at.z - place.z) * (at.z - place.z);
    if (coupling.regions()[node] == 0 || squared >= least) continue;
    least = squared;
    nearest = static_cast<std::int32_t>(node);
  }
  return nearest;
}

Landmarks::Landmarks(const Anatomy& anatomy) {
  if (!anatomy.isBox()) return;
  const Grid& grid = anatomy.grid;
  for (int i = 0; i < 8; ++i)
    nodes_.push_back(
        anatomy.nodeAt({(i >> 1 & 1) * (grid.nx - 1), (i & 1) * (grid.ny - 1), (i >> 2) * (grid.nz - 1)}));
  for (int i = 0; i < 8; ++i)
    nodes_.push_back(
        anatomy.nodeAt({(grid.nx - (i & 1)) / 2, (grid.ny - (i >> 1 & 1)) / 2, (grid.nz - (i >> 2)) / 2}));
  clear();
}

void Landmarks::note(std::span<const double> activations) {
  for (std::size_t i = 0; i < times_.size(); ++i) {
    if (std::isnan(times_[i])) times_[i] = activations[i];
  }
}

void Landmarks::clear() {
  times_.assign(nodes_.size(), std::nan(""));
}

void Landmarks::addResults(Statistics& statistics) const {
  if (times_.empty()) return;
  for (std::size_t i = 0; i < 8; ++i)
    statistics.results.emplace_back(fmt::format("activation_ms/P{}", i + 1), times_[i]);
  statistics.results.emplace_back("activation_ms/P9",
                                  std::accumulate(times_.begin() + 8, times_.end(), 0.0) / 8);
}

}  // namespace rotorlab
