#include "app/window/guide/lesson_controller.h"

#include <algorithm>

#include "app/render/renderers.h"
#include "core/simulation/place_arguments.h"

namespace rotorlab {

LessonController::LessonController(RunController& controller) : controller_(&controller) {
  connect(&controller, &RunController::opened, this, [this](const RunSetup& setup) {
    steps_ = setup.experiment.scenario.steps;
    views_.assign(steps_.size(), setup.view);
    controller_->player().bookmark(0);
    enter(0);
  });
  connect(&controller, &RunController::arrived, this, [this] {
    if (!isPlaying_) return;
    if (index_ + 1 == steps_.size()) {
      isPlaying_ = false;
      hasEnded_ = true;
      emit changed();
      return;
    }
    controller_->player().bookmark(index_ + 1);
    views_[index_ + 1] = controller_->current()->view;
    enter(index_ + 1);
  });
  // Going back on the timeline has cut the step short.
  connect(&controller, &RunController::jumped, this, [this] {
    if (std::exchange(isPlaying_, false)) emit changed();
  });
}

void LessonController::enter(std::size_t index) {
  index_ = index;
  isPlaying_ = hasEnded_ = false;
  if (step() != nullptr)
    controller_->setView(
        changedView(views_[index], step()->view, controller_->current()->experiment.description()));
  emit changed();
}

bool LessonController::canGoOn() const {
  return step() != nullptr && !hasEnded_ && (index_ + 1 < steps_.size() || step()->play > 0);
}

std::string LessonController::control() const {
  const LessonStep* now = step();
  if (now == nullptr || isPlaying_ || hasEnded_) return {};
  if (!now->highlight.empty()) return now->highlight;
  if (now->click) return now->click->action;
  return now->set.empty() ? now->press : now->set.begin()->first;
}

double LessonController::reach() const {
  return 0.06 * rendererFor(controller_->current()->experiment.description()).extent;
}

std::vector<Marker> LessonController::cues() const {
  const std::optional<Event> click =
      step() != nullptr && !isPlaying_ && !hasEnded_ ? step()->click : std::nullopt;
  const std::optional<Stroke> stroke = click ? strokeOf(*click) : std::nullopt;
  if (!stroke) return {};
  return {{Marker::Shape::Target, stroke->from, reach(), 4, "Click here"}};
}

void LessonController::next() {
  if (!canGoOn()) return;
  if (std::exchange(isPlaying_, true)) {
    controller_->player().skipStep();
    return;
  }
  controller_->player().play(*step());
  emit changed();
}

void LessonController::back() {
  if (step() == nullptr) return;
  const std::size_t index = isPlaying_ || hasEnded_ || index_ == 0 ? index_ : index_ - 1;
  controller_->player().returnTo(index);
  enter(index);
}

bool LessonController::takeClick(Point place) {
  const auto isHit = [&](const Marker& cue) {
    return std::hypot(cue.position.x - place.x, cue.position.y - place.y, cue.position.z - place.z) <=
           1.2 * cue.radius;
  };
  if (std::ranges::none_of(cues(), isHit)) return false;
  next();
  return true;
}

bool LessonController::takePress(const std::string& command) {
  if (step() == nullptr || isPlaying_ || hasEnded_ || step()->press != command) return false;
  next();
  return true;
}

}  // namespace rotorlab
