#pragma once

#include "core/simulation/plot.h"
#include "core/simulation/snapshot.h"

namespace rotorlab {

/// The change in each iteration of the present attempt, and of a few before it.
class Convergence {
 public:
  void begin(const std::string& label);
  void add(double change);

  std::size_t iterations() const { return attempts_.back().y.size(); }
  Plot plot(double tolerance) const;

  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);
  /// From checkpoint format 1.
  static void upgrade(Snapshot& snapshot);

 private:
  std::vector<Curve> attempts_;
};

}  // namespace rotorlab
