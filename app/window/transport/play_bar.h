#pragma once

#include <QPointer>
#include <QToolBar>
#include "app/window/guide/lesson_controller.h"

namespace rotorlab {

/// The one bar of the simple view and of a presentation: play, the timeline and a few tools. It shows actions
/// that belong to the window, and finds them by their names.
class PlayBar : public QToolBar {
  Q_OBJECT

 public:
  PlayBar(QWidget& window, RunController& controller, const LessonController& lesson);

  void setPresenting(bool isPresenting, double magnification);
  /// Call it when the tools have changed, or the lesson's step.
  void showTools();

 private:
  QWidget* window_;
  RunController* controller_;
  const LessonController* lesson_;
  QAction* speed_ = nullptr;
  QAction* end_ = nullptr;  ///< The tools go before it.
  std::vector<QPointer<QAction>> tools_;
};

}  // namespace rotorlab
