#include "app/window/guide/lesson_controller.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include "app/export/composition.h"

namespace rotorlab {

Settings comparisonOf(const RunController& controller) {
  const std::optional<Compared>& compared = controller.compared();
  return compared ? Settings{{compared->key, {compared->copy}}} : Settings();
}

LessonController::LessonController(RunController& controller) : controller_(&controller) {
  connect(&controller, &RunController::opened, this, [this](const RunSetup& setup) {
    marks_ = {{0, {.view = setup.view}}};
    if (const auto& own = setup.experiment.scenario.comparison; own && own->fromTheStart)
      marks_[0].compared = {{own->key, *own->fromTheStart}};
    enter(0);
  });
  connect(&controller, &RunController::lessonRewritten, this, [this] {
    // The first step of a new lesson has fixed its view.
    const RunSetup& setup = *controller_->current();
    marks_[0].view = readView(setup.base.view, setup.experiment.description());
  });
  connect(&controller, &RunController::arrived, this, [this] {
    if (!isPlaying() || step() == nullptr) return;
    markHere(index_ + 1);
    if (index_ + 1 < steps().size() && !step()->isQuestion()) {
      enter(index_ + 1);
    } else {
      phase_ = Phase::Played;
      emit changed();
    }
  });
  // Going back on the timeline has cut the step short.
  connect(&controller, &RunController::jumped, this, [this] {
    if (isPlaying()) show(index_, Phase::Waiting);
  });
}

const std::vector<LessonStep>& LessonController::steps() const {
  static const std::vector<LessonStep> none;
  return controller_->current() == nullptr ? none : controller_->current()->experiment.scenario.steps;
}

void LessonController::markHere(std::size_t played) {
  controller_->player().bookmark(played);
  marks_[played] = {controller_->timeline().now, comparisonOf(*controller_), controller_->current()->view};
}

void LessonController::show(std::size_t index, Phase phase) {
  index_ = index;
  phase_ = phase;
  choice_ = 0;
  emit changed();
}

void LessonController::enter(std::size_t index) {
  if (index < steps().size()) {
    controller_->setView(changedView(marks_.at(index).view, steps()[index].view,
                                     controller_->current()->experiment.description()));
    controller_->player().skipAhead(steps()[index].skip);
  }
  show(index, Phase::Waiting);
}

/// Takes the run to where it is after so many steps.
void LessonController::runTo(std::size_t played) {
  const auto compares = [](const LessonStep& step) { return !step.compare.empty(); };
  // A bookmark cannot bring back a copy that has since been closed or replaced, so the step that made it is
  // redone.
  const auto first = std::ranges::find_if(steps(), compares);
  if (std::ranges::count_if(steps(), compares) > 1 || !controller_->compared())
    forgetFrom(static_cast<std::size_t>(first - steps().begin()));
  std::size_t done = std::prev(marks_.upper_bound(played))->first;
  controller_->player().returnTo(done);
  for (; done < played; ++done) {
    const LessonStep& step = steps()[done];
    controller_->player().rush(step, step.play);
    controller_->player().bookmark(done + 1);
    const Mark& before = marks_.at(done);
    marks_[done + 1] = {
        before.time + step.skip + step.play, step.compare.empty() ? before.compared : step.compare,
        changedView(before.view, step.view, controller_->current()->experiment.description())};
  }
}

void LessonController::goTo(std::size_t index) {
  runTo(index);
  enter(index);
}

void LessonController::goToEndOf(std::size_t index, std::optional<double> playing) {
  if (playing) {
    runTo(index);
    controller_->player().rush(steps().at(index), *playing);
    show(index, Phase::Waiting);
    return;
  }
  runTo(index + 1);
  controller_->setView(marks_.at(index + 1).view);
  show(index, Phase::Played);
}

void LessonController::forgetFrom(std::size_t index) {
  marks_.erase(marks_.upper_bound(index), marks_.end());
}

StepStart LessonController::stateAfterPlayed() const {
  const Mark& mark = marks_.at(playedCount());
  return {mark.time, controller_->current()->lastSerialInSteps, mark.compared};
}

void LessonController::adoptAsEndOf(std::size_t index) {
  markHere(index + 1);
  show(index, Phase::Played);
}

std::function<void()> LessonController::holdPlace() {
  constexpr std::size_t bookmark = std::numeric_limits<std::size_t>::max();
  controller_->player().bookmark(bookmark);
  return [this, index = index_, phase = phase_, view = controller_->current()->view,
          wasComparing = controller_->compared().has_value()] {
    const bool stepsCompare =
        std::ranges::any_of(steps(), [](const LessonStep& step) { return !step.compare.empty(); });
    forgetFrom(0);
    if (stepsCompare && wasComparing) {
      phase == Phase::Played ? goToEndOf(index) : goTo(index);
    } else {
      if (!steps().empty()) runTo(index + (phase == Phase::Played ? 1 : 0));
      controller_->player().returnTo(bookmark);
      show(index, phase == Phase::Played ? phase : Phase::Waiting);
    }
    controller_->setView(view);
  };
}

bool LessonController::canGoOn() const {
  const LessonStep* now = step();
  return now != nullptr &&
         (index_ + 1 < steps().size() || (phase_ != Phase::Played && (now->play > 0 || now->isQuestion())));
}

std::string LessonController::control() const {
  const LessonStep* now = step();
  if (now == nullptr || phase_ != Phase::Waiting) return {};
  if (!now->highlight.empty() || now->isQuestion()) return now->highlight;
  if (now->click) return now->click->action;
  return now->set.empty() ? now->press : now->set.begin()->first;
}

const Event* LessonController::awaitedClick() const {
  const LessonStep* now = step();
  return now != nullptr && phase_ == Phase::Waiting && now->click ? &*now->click : nullptr;
}

std::vector<Marker> LessonController::cues() const {
  if (awaitedClick() == nullptr) return {};
  return cuesOf(*step(), controller_->current()->experiment.description(),
                step()->isQuestion() ? "Here" : "Click here");
}

void LessonController::next() {
  if (!canGoOn()) return;
  if (phase_ == Phase::Played) {
    enter(index_ + 1);
  } else if (std::exchange(phase_, Phase::Playing) == Phase::Playing) {
    controller_->player().skipStep();
  } else {
    controller_->player().play(*step());
    emit changed();
  }
}

void LessonController::back() {
  if (step() != nullptr) goTo(phase_ != Phase::Waiting || index_ == 0 ? index_ : index_ - 1);
}

void LessonController::answer(std::size_t choice) {
  if (phase_ != Phase::Waiting || step() == nullptr || choice > step()->choices.size()) return;
  choice_ = choice;
  next();
}

bool LessonController::takeClick(Point place) {
  if (std::ranges::none_of(cues(), [&](const Marker& cue) { return cue.reaches(place); })) return false;
  next();
  return true;
}

bool LessonController::takePress(const std::string& command) {
  if (step() == nullptr || phase_ != Phase::Waiting || step()->press != command) return false;
  next();
  return true;
}

}  // namespace rotorlab
