#include "lib/experiment/session.h"

#include <algorithm>

#include <utility>
#include "core/support/stopwatch.h"
#include "lib/catalog/simulations.h"

namespace rotorlab {
namespace {

/// Takes from `earlier` the events at the start of the list that have not changed.
Session::Version::Events sharedWith(Session::Version::Events earlier, const std::vector<Event>& events) {
  const auto [firstOld, firstNew] =
      std::ranges::mismatch(earlier, events, [](const std::shared_ptr<const Event>& old, const Event& event) {
        return old->serial == event.serial && old->side == event.side;
      });
  earlier.erase(firstOld, earlier.end());
  std::transform(firstNew, events.end(), std::back_inserter(earlier),
                 [](const Event& event) { return std::make_shared<Event>(event); });
  return earlier;
}

std::vector<Event> unshared(const Session::Version::Events& shared) {
  std::vector<Event> events(shared.size());
  std::ranges::transform(shared, events.begin(), [](const auto& event) { return *event; });
  return events;
}

}  // namespace

Session::Session(const Experiment& experiment, std::shared_ptr<Device> device, std::size_t budget)
    : device_(std::move(device)), budget_(budget), original_(experiment, device_, budget) {
  if (!experiment.scenario.comparison) return;
  copy_ = std::make_unique<RewindableRun>(copyToCompare(experiment), device_, budget_ / 2);
  limitSnapshotsTo(budget_);
  copyNumber_ = ++revision_;
  seek(original_.run().tick());
}

std::vector<RewindableRun*> Session::sides() {
  return copy_ ? std::vector{&original_, copy_.get()} : std::vector{&original_};
}

bool Session::isOver() const {
  return original_.run().isOver() && (!copy_ || copy_->run().isOver());
}

void Session::advanceTo(Tick target) {
  catchUp();
  Tick reached = 0;
  for (RewindableRun* rewindable : sides()) {
    rewindable->advanceTo(target);
    reached = std::max(reached, rewindable->run().tick());
  }
  for (RewindableRun* rewindable : sides()) rewindable->advanceTo(reached, false);
}

void Session::seek(Tick target) {
  for (RewindableRun* rewindable : sides()) rewindable->rewindFor(target);
  target_ = target;
  stride_ = 1;
}

void Session::catchUp(double seconds) {
  constexpr double secondsAStride = 0.02;
  const Stopwatch whole;
  while (target_ && whole.seconds() < seconds) {
    // A failure ends the seek.
    const Tick target = *target_;
    target_.reset();
    std::vector<RewindableRun*> behind = sides();
    std::erase_if(behind, [&](RewindableRun* rewindable) {
      return rewindable->run().tick() >= target || rewindable->run().isOver();
    });
    if (behind.empty()) {
      advanceTo(0);
      return;
    }
    const Stopwatch stopwatch;
    for (RewindableRun* rewindable : behind)
      rewindable->advanceTo(std::min(target, rewindable->run().tick() + stride_));
    stride_ = stopwatch.seconds() < secondsAStride ? std::min<Tick>(2 * stride_, 1 << 20) : (stride_ + 1) / 2;
    target_ = target;
  }
}

void Session::post(const std::vector<Event>& events, bool beginsGesture) {
  constexpr std::size_t mostUndos = 200;
  if (events.empty()) return;
  catchUp();
  for (const Event& event : events) {
    (event.side == Side::Copy && copy_ ? *copy_ : original_).run().experiment().check(event);
  }
  if (beginsGesture || !canUndo()) undoList_.push_back(version());
  if (undoList_.size() > mostUndos) undoList_.erase(undoList_.begin());
  redoList_.clear();

  const std::optional<Comparison> comparison = original_.run().experiment().scenario.comparison;
  for (Event event : events) {
    event.serial = ++revision_;
    const bool setsCompared =
        comparison && event.action == setAction && event.arguments.contains(comparison->key);
    if (setsCompared && event.side == Side::Both) event.side = Side::Original;
    original_.post(event);
    if (copy_ && copy_->run().experiment().accepts(event)) copy_->post(event);
  }
}

Settings Session::movedSliders() const {
  Settings moved;
  for (const Event& event : original_.events()) {
    if (event.action != setAction || event.serial == 0 || event.isFromStep || event.side == Side::Copy ||
        event.side == Side::Neither)
      continue;
    for (const auto& [key, setting] : event.arguments) moved[key] = setting;
  }
  return moved;
}

Session::Version Session::version() {
  if (lastVersion_.copyNumber != copyNumber_) lastVersion_.copy.clear();
  lastVersion_ = {sharedWith(lastVersion_.original, original_.events()),
                  copy_ ? sharedWith(lastVersion_.copy, copy_->events()) : Version::Events(), copyNumber_,
                  tick()};
  return lastVersion_;
}

void Session::limitSnapshotsTo(std::size_t bytes) {
  budget_ = bytes;
  for (RewindableRun* rewindable : sides()) rewindable->limitSnapshotsTo(budget_ / sides().size());
}

void Session::returnTo(const Version& version) {
  const bool keepsCopy = copy_ && version.copyNumber == copyNumber_;
  original_.adopt(unshared(version.original));
  if (keepsCopy) {
    copy_->adopt(unshared(version.copy));
  } else {
    endComparison();
  }
  ++revision_;
  seek(version.tick);
}

void Session::exchange(std::vector<Version>& from, std::vector<Version>& to) {
  if (from.empty()) return;
  to.push_back(version());
  const Version wanted = std::move(from.back());
  from.pop_back();
  returnTo(wanted);
}

void Session::compare(const std::string& key, const Setting& value, bool isFromStep) {
  catchUp();
  Run& run = original_.run();
  const ParameterSpec spec = run.experiment().parameters.spec(key);
  const Setting setting{checked(spec, value)};
  const bool goesOn =
      spec.live && run.experiment().scenario.comparison.value_or(Comparison()).key == spec.key;
  if (!goesOn) {
    Experiment experiment = run.experiment();
    experiment.scenario.checkpoint.clear();
    experiment.scenario.comparison = {spec.key, spec.live ? std::nullopt : std::optional(setting),
                                      isFromStep};
    // Events of an earlier comparison stay in the list, because snapshots refer to events by their position.
    for (Event& event : experiment.scenario.events) {
      if (event.side != Side::Both) event.side = event.side == Side::Original ? Side::Both : Side::Neither;
    }
    auto fresh = std::make_unique<RewindableRun>(copyToCompare(experiment), device_, budget_ / 2);
    if (spec.live) fresh->inherit(original_);
    run.replaceEvents(experiment.scenario.events);
    run.compare(experiment.scenario.comparison);
    copy_ = std::move(fresh);
    limitSnapshotsTo(budget_);
    copyNumber_ = ++revision_;
    seek(run.tick());
  }
  if (spec.live && setting.value != copy_->run().parameters().value(spec.key))
    post({{.action = setAction,
           .arguments = {{spec.key, setting}},
           .side = Side::Copy,
           .isFromStep = isFromStep}},
         !goesOn);
}

void Session::endComparison() {
  copy_.reset();
  limitSnapshotsTo(budget_);
  copyNumber_ = 0;
  original_.run().compare(std::nullopt);
  ++revision_;
}

std::string Session::deviceName() const {
  return nameOf(device_, original_.run().experiment());
}

Scenario Session::recording() const {
  Scenario scenario = original_.run().experiment().resolved();
  std::erase_if(scenario.events, [&](const Event& event) {
    return event.side == Side::Neither || (event.side == Side::Copy && !copy_);
  });
  if (tick() > 0) scenario.until = clock().timeAt(tick());
  scenario.setStepsAside();
  scenario.checkpoint.clear();
  scenario.opensAtEnd = false;
  scenario.recordedOn = deviceName();
  return scenario;
}

}  // namespace rotorlab
