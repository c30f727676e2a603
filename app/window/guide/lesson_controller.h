#pragma once

#include <QObject>

#include "app/window/common/run_controller.h"

namespace rotorlab {

/// Takes the user through the steps of a lesson.
class LessonController : public QObject {
  Q_OBJECT
 public:
  explicit LessonController(RunController& controller);

  /// Null unless a lesson is open.
  const LessonStep* step() const { return index_ < steps_.size() ? &steps_[index_] : nullptr; }
  std::size_t index() const { return index_; }
  std::size_t stepCount() const { return steps_.size(); }
  bool isPlaying() const { return isPlaying_; }
  bool canGoOn() const;
  /// The parameter, tool or button that the step is about, if any.
  std::string control() const;
  std::vector<Marker> cues() const;

  /// Does the step for the user; or if it is playing, skips to its end.
  void next();
  void back();
  /// These return whether the user did what the step asks for. If so, the step is played.
  bool takeClick(Point place);
  bool takePress(const std::string& command);

 signals:
  void changed();

 private:
  void enter(std::size_t index);
  double reach() const;

  RunController* controller_;
  std::vector<LessonStep> steps_;
  std::vector<View> views_;  ///< The view at the start of each step.
  std::size_t index_ = 0;
  bool isPlaying_ = false;
  bool hasEnded_ = false;
};

}  // namespace rotorlab
