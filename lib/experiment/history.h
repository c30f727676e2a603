#pragma once

#include <memory>
#include <vector>

#include "core/simulation/run.h"

namespace rotorlab {

/// Snapshots of one run, within a budget of memory. They are spaced evenly in computing time, since going
/// back costs the time to recompute from the nearest one.
class History {
 public:
  /// A byte that a snapshot holds on the device counts as `heldWeight` bytes of the budget.
  explicit History(std::size_t budget, double heldWeight = 1) : budget_(budget), heldWeight_(heldWeight) {}

  /// What a window's snapshots may take of the computer's memory.
  static std::size_t usualBudget();
  /// The weight at which the usual budget fills a quarter of a graphics card's own memory.
  static double heldWeightOn(const std::shared_ptr<Device>& device);

  /// Call it after the run has computed for so many seconds. It takes a snapshot if one is due.
  void note(Run& run, double seconds);
  void keep(Run& run);

  /// The latest moment that is not after the tick, or null.
  const Run::Moment* before(Tick tick) const;
  /// Forgets the moments after a tick, and those at which more than so many events had been done.
  void forgetAfter(Tick tick, std::size_t events);
  std::size_t bytes() const;
  std::size_t budget() const { return budget_; }
  /// Changes the budget, and forgets the moments that are least missed until the rest fit.
  void limitTo(std::size_t budget);

 private:
  struct Entry {
    std::shared_ptr<const Run::Moment> moment;
    double work = 0;  ///< Seconds of computing since the start.
    std::size_t bytes = 0;
  };

  std::size_t costOf(std::size_t onHost, std::size_t held) const {
    return onHost + static_cast<std::size_t>(heldWeight_ * static_cast<double>(held));
  }

  std::size_t budget_;
  double heldWeight_;
  std::vector<Entry> entries_;
  double workSinceLast_ = 0;
  double secondsToSave_ = 0;
};

}  // namespace rotorlab
