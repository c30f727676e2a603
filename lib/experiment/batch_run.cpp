#include "lib/experiment/batch_run.h"

#include <fmt/core.h>
#include <utility>

#include "core/support/platform.h"
#include "core/support/stopwatch.h"
#include "lib/catalog/simulations.h"
#include "lib/formats/checkpoint.h"

namespace rotorlab {

BatchRun::BatchRun(Experiment experiment, const std::shared_ptr<Device>& device,
                   std::shared_ptr<RunObserver> observer)
    : observer_(std::move(observer)),
      run_(startRun(std::move(experiment), device)),
      samples_(run_->experiment().scenario.checkpoint.empty()
                   ? run_->takeSamples()
                   : resume(*run_, kindOf(run_->experiment().scenario), nameOf(device))),
      end_(run_->clock().tickAt(run_->experiment().scenario.until)) {
  const Scenario& scenario = run_->experiment().scenario;
  if (run_->tick() > end_) {
    throw InputError(scenario.checkpoint.string(),
                     fmt::format("the checkpoint is at {:g} {}, which is past the end at {:g}. Give a later "
                                 "--until, or start afresh.",
                                 run_->time(), run_->clock().unit, scenario.until));
  }
  const auto warning = replayWarning(run_->experiment(), device);
  if (warning && run_->experiment().side == Side::Original) run_->notify(*warning);
}

void BatchRun::advanceTo(Tick target) {
  constexpr double secondsAStride = 0.1;
  while (true) {
    if (interrupted()) throw RunError(fmt::format("Interrupted at {} {}.", run_->time(), run_->clock().unit));
    tellNotices();
    observer_->progress(*run_, end_);
    if (run_->tick() >= target || run_->isOver()) return;
    const Stopwatch stopwatch;
    const Tick ticks = std::min(stride_, target - run_->tick());
    try {
      run_->advanceTo(run_->tick() + ticks);
    } catch (const RunError&) {
      samples_.append(run_->takeSamples());
      throw;
    }
    if (const Series fresh = run_->takeSamples(); keepsSamples_) samples_.append(fresh);
    stride_ = stopwatch.seconds() < secondsAStride ? 2 * ticks : (ticks + 1) / 2;
  }
}

Series BatchRun::takeSamples() {
  return std::exchange(samples_, Series(samples_.columnCount()));
}

void BatchRun::tellNotices() {
  for (const std::string& notice : run_->takeNotices())
    observer_->notice((run_->experiment().side == Side::Copy ? inTheCopy : "") + notice);
}

}  // namespace rotorlab
