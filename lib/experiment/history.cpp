#include "lib/experiment/history.h"

#include <algorithm>

#include "core/support/platform.h"
#include "core/support/stopwatch.h"
#include "gpu/runtime/devices.h"

namespace rotorlab {

std::size_t History::usualBudget() {
  return std::min(std::size_t{768} << 20, physicalMemoryBytes() / 12);
}

double History::heldWeightOn(const std::shared_ptr<Device>& device) {
  const std::vector<DeviceInfo> members = membersOf(device);
  if (members.empty() || !members[0].hasOwnMemory) return 1;
  return 4 * static_cast<double>(usualBudget()) / static_cast<double>(members[0].memoryBytes);
}

void History::note(Run& run, double seconds) {
  constexpr double usualGap = 0.15;
  if (!entries_.empty() && run.tick() <= entries_.back().moment->tick) return;
  workSinceLast_ += seconds;
  if (workSinceLast_ > std::max(usualGap, 25 * secondsToSave_)) keep(run);
}

void History::keep(Run& run) {
  // Such a run is replayed from its start, so only that moment is kept.
  const bool isWanted = (entries_.empty() || run.tick() > entries_.back().moment->tick) &&
                        (run.tick() == 0 || !run.experiment().description().goesBackByReplay);
  const Statistics statistics = run.simulation().statistics();
  const std::size_t whole = std::max({statistics.stateBytes, statistics.snapshotBytes, statistics.heldBytes});
  if (!isWanted || costOf(whole - statistics.heldBytes, statistics.heldBytes) > budget_ / 4) return;
  const Stopwatch stopwatch;
  std::shared_ptr<const Run::Moment> moment;
  try {
    moment = std::make_shared<Run::Moment>(run.saveForGoingBack());
  } catch (const RunError&) {
    // Other programs may have filled the device. The run can go on without this snapshot, and will tell of
    // any worse fault itself.
    limitTo(bytes() / 2);
    return;
  }
  // In a small run, the parameters' values are most of a moment. This is an entry of their map.
  constexpr std::size_t bytesAParameter = 144;
  entries_.push_back({moment, (entries_.empty() ? 0 : entries_.back().work) + workSinceLast_,
                      costOf(moment->state.bytes(), moment->state.heldBytes()) +
                          moment->parameters.specs().size() * bytesAParameter});
  workSinceLast_ = 0;
  secondsToSave_ = stopwatch.seconds();
  limitTo(budget_);
}

void History::limitTo(std::size_t budget) {
  budget_ = budget;
  while (bytes() > budget_) {
    if (entries_.size() <= 2) {
      entries_.pop_back();
      continue;
    }
    const auto gapWithout = [&](std::size_t i) { return entries_[i + 1].work - entries_[i - 1].work; };
    std::size_t leastMissed = 1;
    for (std::size_t i = 2; i + 1 < entries_.size(); ++i) {
      if (gapWithout(i) < gapWithout(leastMissed)) leastMissed = i;
    }
    entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(leastMissed));
  }
}

const Run::Moment* History::before(Tick tick) const {
  const auto later =
      std::ranges::upper_bound(entries_, tick, {}, [](const Entry& entry) { return entry.moment->tick; });
  return later == entries_.begin() ? nullptr : std::prev(later)->moment.get();
}

void History::forgetAfter(Tick tick, std::size_t events) {
  std::erase_if(entries_, [&](const Entry& entry) {
    return entry.moment->tick > tick || entry.moment->nextEvent > events;
  });
}

std::size_t History::bytes() const {
  std::size_t sum = 0;
  for (const Entry& entry : entries_) sum += entry.bytes;
  return sum;
}

}  // namespace rotorlab
