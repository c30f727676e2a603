#pragma once

#include "core/simulation/simulation.h"
#include "core/tissue/coupling.h"

namespace rotorlab {

/// The node with a cell that is nearest to a place of the grid; node 0 if there are no cells.
std::int32_t nearestCell(const Coupling& coupling, NodeIndex place);

/// When the points of Niederer et al. 2011 first fire: the eight corners of a box, and its centre.
class Landmarks {
 public:
  /// A tissue that is not a box has none.
  explicit Landmarks(const Anatomy& anatomy);

  const std::vector<std::int32_t>& nodes() const { return nodes_; }
  void note(std::span<const double> activations);
  void clear();
  void addResults(Statistics& statistics) const;

  void save(Snapshot& snapshot) const { snapshot.put("landmarks", times_); }
  void restore(const Snapshot& snapshot) { times_ = snapshot.get<double>("landmarks"); }

 private:
  std::vector<std::int32_t>
      nodes_;  ///< The corners, and then the eight nodes round the centre, which may coincide.
  std::vector<double> times_;
};

}  // namespace rotorlab
