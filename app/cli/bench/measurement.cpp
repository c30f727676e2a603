#include "app/cli/bench/measurement.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "app/render/common/frame_maker.h"
#include "core/support/platform.h"
#include "core/support/stopwatch.h"
#include "lib/experiment/step_error.h"

namespace rotorlab {

namespace {

struct Stretch {
  Tick ticks = 0;
  double updates = 0;
  double seconds = 0;
};

/// Times the run towards its end. If the whole would take more than `longest` seconds, it stops after
/// `enough`.
Stretch timeTowards(Run& run, Tick end, double enough, double longest) {
  const Tick first = run.tick();
  const double before = run.simulation().statistics().updates;
  const Stopwatch stopwatch;
  while (run.tick() < end && !run.isOver()) {
    const Tick done = run.tick() - first;
    const double seconds = stopwatch.seconds();
    if (seconds > enough && seconds * static_cast<double>(end - first) > longest * static_cast<double>(done))
      break;
    run.advanceTo(std::min(end, run.tick() + std::max<Tick>(1, done / 2)));
  }
  const double seconds = stopwatch.seconds();
  return {run.tick() - first, run.simulation().statistics().updates - before, seconds};
}

/// For a run that settles. Its steps differ in cost, so whole runs are timed. The first includes compiling.
Measurement measureToTheEnd(const Experiment& experiment, const std::shared_ptr<Device>& device) {
  constexpr double enoughSeconds = 3;
  Measurement result{.wholeIsEstimate = false};
  const auto medianOver = [&](const std::function<Run&()>& fromTheStart) {
    std::vector<double> seconds;
    while (seconds.size() < 2 ||
           (seconds.size() < 6 && std::reduce(seconds.begin(), seconds.end()) < enoughSeconds)) {
      Run& run = fromTheStart();
      const double before = run.simulation().statistics().updates;
      const Stopwatch stopwatch;
      run.advanceTo(run.clock().tickAt(experiment.scenario.until));
      seconds.push_back(stopwatch.seconds());
      result.statistics = run.simulation().statistics();
      if (!result.statistics.shortfall.empty()) throw RunError(result.statistics.shortfall);
      result.statistics.updates -= before;
    }
    seconds.erase(seconds.begin());
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
  };
  std::unique_ptr<Run> run;
  const auto afresh = [&]() -> Run& {
    run.reset();
    run = startRun(experiment, device);
    return *run;
  };
  result.wholeSeconds = medianOver(afresh);
  // A P system allocates memory as it grows. Other simulations do that during set-up, so it is timed apart.
  if (experiment.description().goesBackByReplay) {
    const Run::Moment start = afresh().save();
    result.secondsWithAllocation = std::exchange(result.wholeSeconds, medianOver([&]() -> Run& {
                                                   run->restore(start);
                                                   return *run;
                                                 }));
  }
  result.wholeUpdates = result.statistics.updates;
  result.updatesPerSecond = result.statistics.updates / result.wholeSeconds;
  return result;
}

/// The time to make a field and the isosurfaces that the scenario's view asks for.
double secondsForIsosurfaces(Run& run, const std::shared_ptr<Device>& device) {
  const View view = readView(run.experiment().scenario.view, run.experiment().description());
  if (!device || view.shownLevels().empty()) return 0;
  FrameMaker frames(device);
  std::array<double, 9> seconds{};
  for (double& frame : seconds) {
    const Stopwatch stopwatch;
    frames.frameOf(run, view);
    frame = stopwatch.seconds();
  }
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

}  // namespace

Measurement measure(const Experiment& experiment, const std::shared_ptr<Device>& device, double from) {
  if (experiment.description().settles) return measureToTheEnd(experiment, device);
  constexpr std::size_t largestRepeated = 64 << 20;
  const Stopwatch sinceStart;
  const std::unique_ptr<Run> run = startRun(experiment, device);
  const double startSeconds = sinceStart.seconds();
  const Tick end = std::max<Tick>(2, run->clock().tickAt(experiment.scenario.until));
  const Tick first = run->clock().tickAt(from);
  run->advanceTo(std::max<Tick>(first, 1));  // Some drivers compile at the first launch.
  const double longest = hasAdaptiveSteps(experiment) ? HUGE_VAL : 8;
  std::optional<Run::Moment> start;
  if (run->simulation().statistics().stateBytes < largestRepeated) start = run->save();

  std::vector<Stretch> stretches = {timeTowards(*run, end, 1, longest)};
  for (double spent = stretches[0].seconds; start && stretches.size() < 5 && spent < 1;
       spent += stretches.back().seconds) {
    run->restore(*start);
    stretches.push_back(timeTowards(*run, end, 1, longest));
  }
  std::ranges::sort(stretches, {}, &Stretch::seconds);
  const Stretch median = stretches[stretches.size() / 2];
  const double wholeOverTimed = static_cast<double>(end - first) / static_cast<double>(median.ticks);
  const Statistics statistics = run->simulation().statistics();
  return {.updatesPerSecond = median.updates / median.seconds,
          .realTimeFactor = run->clock().timeAt(median.ticks) / run->clock().unitsPerSecond / median.seconds,
          .wholeSeconds = median.seconds * wholeOverTimed,
          .wholeIsEstimate = median.ticks < end - first - 1,
          .wholeUpdates = median.updates * wholeOverTimed,
          .bytesPerNode = static_cast<double>(statistics.stateBytes) / static_cast<double>(statistics.nodes),
          .isosurfaceSeconds = secondsForIsosurfaces(*run, device),
          .statistics = statistics,
          .startSeconds = startSeconds};
}

double hostRate(const Experiment& experiment, int threads) {
  constexpr double secondsOfASlice = 0.25;
  const ThreadLimit limit(threads);
  const std::unique_ptr<Run> run = startRun(experiment, nullptr);
  const Stretch slice = timeTowards(*run, run->clock().tickAt(experiment.scenario.until), secondsOfASlice, 0);
  return slice.updates / slice.seconds;
}

}  // namespace rotorlab
