#include "app/window/common/run_controller.h"

#include <fmt/core.h>
#include <utility>

#include "lib/experiment/run_setup.h"

namespace rotorlab {

RunController::RunController()
    : player_([this] { QMetaObject::invokeMethod(this, &RunController::takeReport, Qt::QueuedConnection); }) {
}

void RunController::useDevice(std::shared_ptr<Device> device) {
  device_ = std::move(device);
  reset();
}

void RunController::start(std::function<RunSetup()> prepare) {
  unsentSliders_.clear();
  unreportedSliders_.clear();
  player_.open(std::move(prepare), present());
  isPreparing_ = true;
  emit preparing(true);
}

void RunController::open(const Scenario& scenario, bool pausesAtEnd, bool isEdited) {
  if (!isEdited && mayLeave && !mayLeave()) return;
  lastAskedFor_ = scenario;
  start([scenario, pausesAtEnd, isEdited, device = device_] {
    RunSetup setup = setupOf(scenario, device);
    setup.isEdited = isEdited;
    setup.pausesAtEnd = setup.pausesAtEnd || pausesAtEnd;
    return setup;
  });
}

RunSetup RunController::withMovedSliders() const {
  RunSetup setup = *current_;
  for (const Settings* moved : {&movedSliders_, &unreportedSliders_}) {
    for (const auto& [key, setting] : *moved) setup.sliders[key] = setting;
  }
  return setup;
}

void RunController::reset() {
  restart({}, state_.playing || state_.failed);
}

void RunController::restart(const Settings& changes, bool plays) {
  if (!current_) return;
  RunSetup previous = withMovedSliders();
  previous.device = device_;
  // After a failure, drop the sliders: one of them probably caused it, and would do so again.
  const bool dropsSliders = state_.failed && !previous.sliders.empty();
  if (dropsSliders) previous.sliders.clear();
  start([previous, changes, plays, dropsSliders] {
    RunSetup setup = restartOf(previous, changes);
    setup.plays = plays;
    if (dropsSliders) setup.notices.emplace_back("The sliders are back where the scenario had them.");
    return setup;
  });
}

void RunController::replay() {
  if (current_)
    start([previous = withMovedSliders(), recorded = recording()] {
      return replayOf(previous, recorded.get());
    });
}

void RunController::change(const std::string& key, const Value& value) {
  if (!current_) return;
  const ParameterSpec& spec = current_->experiment.parameters.spec(key);
  try {
    if (const double* factor = std::get_if<double>(&value);
        spec.isShownAsBlock && factor != nullptr && *factor < 0)
      throw InputError(fmt::format("{}: a block cannot be more than 100 %.", spec.label));
    const Setting setting{checked(spec, {value})};
    if (std::exchange(refusedAValue_, false)) emit noticed({});
    if (!spec.live) {
      restart({{key, setting}}, true);
      return;
    }
    unreportedSliders_[key] = unsentSliders_[key] = setting;
    if (!slidersAreOnTheirWay_) sendSliders();
  } catch (const InputError& error) {
    refusedAValue_ = true;
    emit noticed({error.what(), true});
    player_.post({});  // The report that follows resets the editor.
  }
}

void RunController::sendSliders() {
  slidersAreOnTheirWay_ = !unsentSliders_.empty();
  if (!slidersAreOnTheirWay_) return;
  // One drag of a slider is undone as a whole.
  const std::string key = unsentSliders_.begin()->first;
  const bool beginsGesture = std::exchange(lastSlider_, key) != key || sinceLastSlider_.seconds() > 0.7;
  sinceLastSlider_.restart();
  player_.post({{.action = setAction, .arguments = std::exchange(unsentSliders_, {})}}, beginsGesture);
}

void RunController::whenSettled(std::function<void()> work, bool waitsForSeek) {
  waitingWork_.push_back({std::move(work), waitsForSeek});
  player_.visit([](Session& /*session*/) { return std::string(); });  // So that a report is sure to follow.
}

void RunController::save(std::function<std::string(Session&)> work) {
  player_.visit(std::move(work));
  whenSettled([] {});
}

void RunController::doWaitingWork() {
  // What this work adds has to wait for the next report, since it may follow a new command.
  for (std::size_t due = waitingWork_.size();
       due > 0 && !waitingWork_.empty() && !(waitingWork_.front().waitsForSeek && state_.isSeeking); --due) {
    const std::function<void()> work = std::move(waitingWork_.front().work);
    waitingWork_.erase(waitingWork_.begin());
    try {
      work();
    } catch (const std::runtime_error& error) {
      emit noticed({error.what(), true});
    }
  }
}

/// A notice replaces the one before it on the screen, so those that come together are shown as one.
void RunController::announce(const std::vector<Notice>& notices) {
  // Many warnings would cover the scene, so only the last is shown. The status bar lists them all.
  const auto isWarning = [this](const Notice& notice) {
    return std::ranges::count(warnings(), notice.text) > 0;
  };
  const auto count = std::ranges::count_if(notices, isWarning);
  auto skipped = count > 2 ? count - 1 : 0;
  Notice all;
  for (const Notice& notice : notices) {
    if (isWarning(notice) && skipped-- > 0) continue;
    if (all.text.find(notice.text) != std::string::npos) continue;
    all.text += (all.text.empty() ? "" : "\n\n") + notice.text;
    all.isError = all.isError || notice.isError;
  }
  if (count > 2) all.text += fmt::format("\n\n{} more are under ⚠ in the status bar.", count - 1);
  if (!all.text.empty()) emit noticed(all);
}

void RunController::setKeyframes(std::vector<Keyframe> keyframes) {
  if (current_) current_->keyframes = std::move(keyframes);
  emit timelineChanged();
}

void RunController::supplyNeedsOf(const View& view) {
  const std::string& key = current_->experiment.description().fields().at(view.field).needs;
  if (view.field != current_->view.field && parameters_.contains(key) &&
      parameters_.at(key).value != Value("on"))
    change(key, "on");
}

void RunController::setView(const View& view) {
  if (!current_) return;
  supplyNeedsOf(view);
  current_->view = view;
  player_.setView(view);
  emit viewChanged(view);
}

void RunController::changeView(const std::function<void(View&)>& edit) {
  if (!current_) return;
  View view = current_->view;
  edit(view);
  setView(view);
}

void RunController::showAid(const std::string& key, bool isOn) {
  changeView([&](View& view) {
    view.aids.erase(key);
    if (isOn) view.aids.insert(key);
  });
}

std::shared_future<Scenario> RunController::recording() {
  sendSliders();
  if (!current_) return player_.recording();
  return player_.recording([setup = present()](Scenario& scenario) {
    scenario.keyframes = setup->keyframes;
    if (!setup->hasRewrittenSteps) return;
    const Scenario& lesson = setup->experiment.scenario;
    scenario.title = lesson.title;
    scenario.stepsSetAside = lesson.steps;
    scenario.data = lesson.data;
    for (Event& event : scenario.events)
      event.isFromStep = event.isFromStep || (event.serial > 0 && event.serial <= setup->lastSerialInSteps);
    for (const LessonStep& step : lesson.steps) {
      if (scenario.comparison && step.compare.contains(scenario.comparison->key))
        scenario.comparison->isFromStep = true;
    }
  });
}

void RunController::rewriteLesson(const Scenario& lesson, std::size_t lastSerialInSteps) {
  Scenario& running = current_->experiment.scenario;
  if (running.steps.empty()) {
    // The lesson starts as this run did, with the sliders that were moved before it, and in the present view.
    current_->base.parameters = running.parameters;
    running.view = current_->base.view = settingsOf(current_->view, current_->experiment.description());
  }
  for (Scenario* scenario : {&running, &current_->base}) {
    scenario->title = lesson.title;
    scenario->steps = lesson.steps;
    scenario->stepsSetAside.clear();
    scenario->data = lesson.data;
    scenario->recordedOn.clear();
    if (!lesson.steps.empty()) scenario->until = durationOf(lesson.steps);
  }
  current_->isEdited = current_->hasRewrittenSteps = true;
  current_->lastSerialInSteps = lastSerialInSteps;
  emit lessonRewritten();
}

void RunController::takeReport() {
  const Report report = player_.takeReport();
  state_ = report.state;
  timeline_ = report.timeline;
  parameters_ = report.parameters;
  movedSliders_ = report.movedSliders;
  warnings_ = report.warnings;
  if (report.opened) {
    current_ = std::make_unique<RunSetup>(*report.opened);
    compared_.reset();
    emit opened(*current_);
    emit viewChanged(current_->view);
  }
  const std::shared_ptr<const Problem> copy = report.compared ? report.compared->problem : nullptr;
  const std::optional<Compared> before = std::exchange(compared_, report.compared);
  if (copy != (before ? before->problem : nullptr) ||
      (before && report.compared && before->key != report.compared->key))
    emit copyChanged(copy ? &copy->description() : nullptr);
  if (const auto& frame = report.updates[0].frame) emit frameReady(*frame);
  emit seen(report);
  emit timelineChanged();
  if (report.hasArrived) emit arrived();
  announce(report.notices);
  if (!report.isSettled) return;
  if (current_) device_ = current_->device;  // The run may have refused the one that was asked for.
  isPreparing_ = false;
  emit preparing(false);
  emit stateChanged(state_);
  doWaitingWork();
  sendSliders();
  if (slidersAreOnTheirWay_) return;
  unreportedSliders_.clear();
  emit parametersChanged(report.parameters);
}

}  // namespace rotorlab
