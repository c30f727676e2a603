#pragma once

#include <QWidget>
#include "app/window/guide/lesson_controller.h"

namespace rotorlab {

/// The few parameters and aids that the simple view offers. While a lesson is under way it has only those
/// that the step is about.
class QuickControls : public QWidget {
  Q_OBJECT

 public:
  QuickControls(RunController& controller, const LessonController& lesson);

  /// With `isOnlyForSteps`, it never has more than a step needs. With `isEditing`, it has all even then.
  void rebuild(bool isOnlyForSteps, bool isEditing);
  /// Null if it has no control for the key.
  QWidget* controlOf(const std::string& key) const {
    return controls_.contains(key) ? controls_.at(key) : nullptr;
  }

 private:
  QWidget* makeControl(const std::string& key);
  void showValues();

  RunController* controller_;
  const LessonController* lesson_;
  std::vector<std::string> keys_;
  std::map<std::string, QWidget*> controls_;
};

}  // namespace rotorlab
