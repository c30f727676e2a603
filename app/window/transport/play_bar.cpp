#include "app/window/transport/play_bar.h"

#include <QToolButton>
#include <algorithm>
#include "app/qt/qt_text.h"
#include "app/window/transport/speed_box.h"
#include "app/window/transport/timeline_slider.h"

namespace rotorlab {

PlayBar::PlayBar(QWidget& window, RunController& controller, const LessonController& lesson)
    : QToolBar("Play"), window_(&window), controller_(&controller), lesson_(&lesson) {
  setObjectName("play-bar");
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  const auto add = [&](const char* name) { addAction(window.findChild<QAction*>(name)); };
  add("play");
  add("reset");
  speed_ = addWidget(new SpeedBox(controller));
  auto* timeline = new TimelineSlider(controller);
  timeline->setObjectName("play-timeline");
  timeline->setMinimumWidth(120);
  addWidget(timeline);
  add("undo");
  end_ = addSeparator();
  add("compare");
  add("present");
}

void PlayBar::setPresenting(bool isPresenting, double magnification) {
  speed_->setVisible(!isPresenting);
  QFont type = window_->font();
  type.setPointSizeF(type.pointSizeF() * magnification);
  setFont(type);
  setIconSize(QSize(18, 18) * magnification);
  for (QToolButton* button : findChildren<QToolButton*>()) button->setFont(type);
  widgetForAction(window_->findChild<QAction*>("play"))
      ->setMinimumWidth(fontMetrics().horizontalAdvance("Pause") + iconSize().width() + 24);
}

void PlayBar::showTools() {
  const Experiment& experiment = controller_->current()->experiment;
  const Description& description = experiment.description();
  std::vector<std::string> wanted =
      experiment.scenario.controls.empty() ? description.presentation.controls : experiment.scenario.controls;
  wanted.push_back(lesson_->control());
  std::vector<std::string> names;
  names.reserve(description.tools.size() + description.commands.size());
  for (const ToolSpec& tool : description.tools) names.push_back(tool.action);
  for (const CommandSpec& command : description.commands) names.push_back(command.name);
  for (const QPointer<QAction>& old : std::exchange(tools_, {})) {
    if (!old.isNull()) removeAction(old);
  }
  for (const std::string& name : names) {
    auto* action = window_->findChild<QToolBar*>("tools")->findChild<QAction*>(qt(name));
    // The chosen tool is always there, so that nobody clicks with one that they cannot see.
    if (action == nullptr || (std::ranges::count(wanted, name) == 0 && !action->isChecked())) continue;
    insertAction(end_, action);
    widgetForAction(action)->setFont(font());
    tools_.emplace_back(action);
  }
}

}  // namespace rotorlab
