#include "lib/experiment/rewindable_run.h"

#include <algorithm>
#include <limits>

#include "core/support/stopwatch.h"
#include "lib/catalog/simulations.h"
#include "lib/formats/checkpoint.h"

namespace rotorlab {

RewindableRun::RewindableRun(Experiment experiment, std::shared_ptr<Device> device, std::size_t budget)
    : device_(std::move(device)),
      run_(startRun(std::move(experiment), device_)),
      history_(budget, History::heldWeightOn(device_)),
      samples_(run_->takeSamples()) {
  if (const auto warning = replayWarning(run_->experiment(), device_)) run_->notify(*warning);
  history_.keep(*run_);
  if (run_->experiment().scenario.checkpoint.empty()) return;
  samples_ = SampleLog(resume(*run_, kindOf(run_->experiment().scenario), nameOf(device_)));
  history_.keep(*run_);
}

void RewindableRun::keepSamples() {
  samples_.append(run_->takeSamples().between(samples_.lastTime(), run_->time()));
}

void RewindableRun::advanceTo(Tick target, bool stopsWhenOver) {
  if (target <= run_->tick()) return;
  const Stopwatch stopwatch;
  try {
    if (stopsWhenOver) {
      run_->advanceTo(target);
    } else {
      run_->keepPace(target);
    }
  } catch (const std::exception&) {
    needsRestore_ = true;
    keepSamples();
    throw;
  }
  keepSamples();
  history_.note(*run_, stopwatch.seconds());
}

void RewindableRun::rewindFor(Tick target) {
  const Run::Moment* moment = history_.before(target);
  if (!needsRestore_ && run_->tick() <= target && (moment == nullptr || moment->tick <= run_->tick())) return;
  if (moment != nullptr) {
    run_->restore(*moment);
  } else {
    Experiment experiment = run_->experiment();
    experiment.scenario.checkpoint.clear();
    const std::vector<std::string> warnings = run_->warnings();
    run_ = startRun(std::move(experiment), device_);
    for (const std::string& warning : warnings) run_->notify(warning);
    run_->takeNotices();  // The user has heard them.
  }
  needsRestore_ = false;
}

void RewindableRun::forgetAfter(Tick tick, std::size_t events) {
  history_.forgetAfter(tick, events);
  samples_.dropAfter(run_->clock().timeAt(tick));
}

void RewindableRun::post(const Event& event) {
  run_->experiment().check(event);
  if (run_->eventsDone() < events().size()) {
    const auto future = events().begin() + static_cast<std::ptrdiff_t>(run_->eventsDone());
    std::vector<Event> kept(events().begin(), future);
    std::copy_if(future, events().end(), std::back_inserter(kept),
                 [](const Event& later) { return later.serial == 0; });
    run_->replaceEvents(std::move(kept));
  }
  forgetAfter(run_->tick(), run_->eventsDone());
  run_->post(event);
}

void RewindableRun::adopt(std::vector<Event> events) {
  const std::vector<Event>& present = this->events();
  const auto [old, fresh] = std::ranges::mismatch(present, events, {}, &Event::serial, &Event::serial);
  const auto shared = static_cast<std::size_t>(old - present.begin());
  Tick parting = std::numeric_limits<Tick>::max();
  if (old != present.end()) parting = old->tickOn(run_->clock());
  if (fresh != events.end()) parting = std::min(parting, fresh->tickOn(run_->clock()));
  needsRestore_ = needsRestore_ || run_->tick() >= parting;
  forgetAfter(parting, shared);
  run_->replaceEvents(std::move(events));
}

void RewindableRun::inherit(RewindableRun& other) {
  other.history_.keep(*other.run_);
  const std::size_t budget = history_.budget();
  history_ = other.history_;
  history_.limitTo(budget);
  samples_ = other.samples_;
  forgetAfter(other.run_->tick(), other.run_->eventsDone());
}

}  // namespace rotorlab
