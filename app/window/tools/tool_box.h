#pragma once

#include <QToolBar>

#include "app/window/common/run_controller.h"
#include "app/window/guide/lesson_controller.h"

class QMenu;

namespace rotorlab {

/// The simulation's mouse tools and command buttons. Its actions go into `menu` too.
class ToolBox : public QToolBar {
  Q_OBJECT

 public:
  ToolBox(RunController& controller, LessonController& lesson, QMenu& menu);

  /// The options of the chosen tool, for someone else to lay out.
  QWidget* options() const { return options_; }
  bool needsOptions() const;

  /// Uses the chosen tool.
  void stroke(Point from, Point to, bool isClick);

  /// In the simple view, a stimulus sets a paused run going, and a run pauses when a place to click is
  /// offered.
  void setHelpful(bool isHelpful) { isHelpful_ = isHelpful; }

 signals:
  void toolChosen();
  void brushChanged(double radius, bool drawsLine);

 private:
  void begin(const Description& description);
  void watchOffers(const Frame& frame);
  void choose(const std::string& action);
  void addOption(const ParameterSpec& spec);
  const ActionSpec& chosenAction() const;
  Value valueOf(const ParameterSpec& spec) const;
  void announceBrush();
  void dropInvalidOptions();

  RunController* controller_;
  LessonController* lesson_;
  bool strokeWasTaken_ = false;  ///< The lesson or an offer handled this stroke.
  bool isHelpful_ = false;
  bool mayPauseForOffer_ = false;  ///< Once for each click.
  std::optional<Aid> offer_;
  std::string scenario_;
  QMenu* menu_;
  QWidget* options_;
  QObject* owner_ = nullptr;  ///< Of the actions of the present run.
  Description description_;
  double extent_ = 0;
  std::string chosen_;
  std::map<std::string, Settings> values_;  ///< What the user has set, by tool.
};

}  // namespace rotorlab
