#include "app/cli/measurement.h"

#include <algorithm>
#include <array>

#include "core/support/stopwatch.h"

namespace rotorlab {

Measurement measure(const Experiment& experiment, const std::shared_ptr<Device>& device) {
  constexpr double secondsAStretch = 0.2;
  constexpr double longestTimedInFull = 12;
  const std::unique_ptr<Run> run = startRun(experiment, device);
  const auto secondsFor = [&](Tick ticks) {
    const Stopwatch stopwatch;
    run->advanceTo(run->tick() + ticks);
    return stopwatch.seconds();
  };
  secondsFor(1);  // Some drivers compile at the first launch.

  // Every stretch starts from the same moment and ends by `until`, so that the waves never die out.
  const Run::Moment start = run->save();
  const Tick longest = run->clock().tickAt(experiment.scenario.until);
  Tick ticks = 1;
  for (; 2 * ticks <= longest && secondsFor(ticks) < secondsAStretch; ticks *= 2) run->restore(start);

  std::array<double, 5> seconds{};
  double updates = 0;
  for (double& stretch : seconds) {
    run->restore(start);
    const double before = run->simulation().statistics().updates;
    stretch = secondsFor(ticks);
    updates = run->simulation().statistics().updates - before;
  }
  std::ranges::sort(seconds);
  const double median = seconds[seconds.size() / 2];
  const double estimate = median * static_cast<double>(longest) / static_cast<double>(ticks);
  const bool isLong = estimate > longestTimedInFull;
  run->restore(start);
  const double whole = isLong ? estimate : secondsFor(longest);
  const Statistics statistics = run->simulation().statistics();
  return {.updatesPerSecond = updates / median,
          .realTimeFactor = run->clock().timeAt(ticks) / run->clock().unitsPerSecond / median,
          .wholeSeconds = whole,
          .wholeIsEstimate = isLong,
          .bytesPerNode = static_cast<double>(statistics.stateBytes) / static_cast<double>(statistics.nodes),
          .statistics = statistics};
}

}  // namespace rotorlab
