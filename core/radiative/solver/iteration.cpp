#include "core/radiative/solver/iteration.h"

#include <fmt/core.h>

#include <algorithm>

namespace rotorlab {
namespace {

/// Empty if the equations have no answer, as when nothing is left to correct.
std::vector<double> bestMixture(LinearSystem system) {
  for (std::size_t i = 0; i < system.right.size(); ++i) system.at(i, i) *= 1 + 1e-10;
  std::vector<double> shares = system.solve();
  if (!std::ranges::all_of(shares, [](double share) { return std::isfinite(share); })) shares.clear();
  return shares;
}

}  // namespace

Iteration::Outcome Iteration::step(TransferSolver& solver, const IterationMethod& method) {
  constexpr std::size_t ngCycle = 4;
  const std::size_t slot = steps_++ % (longestHistory + 1);
  Outcome outcome{solver.solveFormally()};
  solver.correct(method.splitting, slot);

  // Put a floor under each voxel's scale, or rounding errors from bright voxels would keep dark ones from
  // converging.
  double largest = 0;
  for (const PlaneTally& plane : outcome.tally.planes)
    largest = std::max({largest, plane.largestSource, plane.highestIntensity});
  const bool isNg = method.acceleration == Acceleration::Ng;
  const bool mixes = isNg ? steps_ > ngCycle && steps_ % ngCycle == ngCycle - 1
                          : method.acceleration == Acceleration::Anderson;
  const std::vector<std::size_t> earlier = mixes ? history_ : std::vector<std::size_t>();
  const CorrectionFit comparison = solver.compare(slot, earlier, 1e-6 * largest + 1e-30);
  outcome.change = comparison.change;
  outcome.hasConverged = outcome.change < method.tolerance;
  if (outcome.hasConverged) {
    forget();
    return outcome;
  }
  if (!earlier.empty()) {
    const std::vector<double> shares = bestMixture(comparison.system);
    if (shares.empty()) history_.clear();
    if (!shares.empty()) solver.mix(earlier, shares);
  }
  history_.push_back(slot);
  if (history_.size() > (isNg ? 2 : longestHistory)) history_.erase(history_.begin());
  return outcome;
}

void Iteration::save(TransferSolver& solver, Snapshot& snapshot, const DatasetLayout& voxels) const {
  snapshot.put("history/slots", history_);
  snapshot.put("history/steps", std::vector{steps_});
  for (const std::size_t slot : history_) {
    for (const std::size_t array : {stored::correctionIn(slot), stored::sourceIn(slot)})
      snapshot.put(fmt::format("history/{}", array), solver.read(array), voxels);
  }
}

void Iteration::restore(TransferSolver& solver, const Snapshot& snapshot) {
  history_ = snapshot.get<std::size_t>("history/slots");
  steps_ = snapshot.get<std::size_t>("history/steps").at(0);
  for (const std::size_t slot : history_) {
    for (const std::size_t array : {stored::correctionIn(slot), stored::sourceIn(slot)})
      solver.write(array, snapshot.get<double>(fmt::format("history/{}", array)));
  }
}

void Iteration::upgrade(Snapshot& snapshot) {
  for (const char* name : {"history/slots", "history/steps"})
    snapshot.put(name, snapshot.formatOneRecords<std::uint64_t>(name));
}

}  // namespace rotorlab
