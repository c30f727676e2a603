#include "app/window/parameters/quick_controls.h"

#include <QCheckBox>
#include <QVBoxLayout>
#include <algorithm>
#include "app/qt/qt_text.h"
#include "app/window/common/value_editor.h"
#include "core/support/text.h"

namespace rotorlab {

QuickControls::QuickControls(RunController& controller, const LessonController& lesson)
    : controller_(&controller), lesson_(&lesson) {
  setObjectName("quick-controls");
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(10, 0, 8, 4);
  column->setSpacing(5);
  // Another run may declare the same key in another way.
  connect(&controller, &RunController::opened, this, [this] {
    keys_ = {""};
    controls_.clear();
  });
  connect(&controller, &RunController::parametersChanged, this, &QuickControls::showValues);
  connect(&controller, &RunController::viewChanged, this, &QuickControls::showValues);
}

void QuickControls::rebuild(bool isOnlyForSteps, bool isEditing) {
  const Experiment& experiment = controller_->current()->experiment;
  std::vector<std::string> keys = experiment.scenario.controls.empty()
                                      ? experiment.description().presentation.controls
                                      : experiment.scenario.controls;
  if (isOnlyForSteps || (lesson_->canGoOn() && !isEditing)) keys.clear();
  if (const LessonStep* step = lesson_->step()) {
    if (!step->isQuestion() && !step->set.empty() && step->highlight.empty())
      keys.push_back(step->set.begin()->first);
    if (!step->highlight.empty()) keys.push_back(step->highlight);
  }
  if (std::exchange(keys_, keys) == keys) return;
  for (QWidget* old : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
    old->setObjectName("");
    old->hide();
    old->deleteLater();
  }
  controls_.clear();
  for (const std::string& key : keys) {
    QWidget* control = controls_.contains(key) ? nullptr : makeControl(key);
    if (control == nullptr) continue;
    control->setObjectName(qt("quick-" + key));
    layout()->addWidget(control);
    controls_[key] = control;
  }
  showValues();
}

/// Null for a tool or a button.
QWidget* QuickControls::makeControl(const std::string& key) {
  const Experiment& experiment = controller_->current()->experiment;
  if (experiment.parameters.contains(key)) {
    auto* editor = new ValueEditor(experiment.parameters.spec(key), experiment.parameters.value(key),
                                   ValueEditor::Layout::Stacked);
    connect(editor, &ValueEditor::edited, this,
            [this, key](const Value& value) { controller_->change(key, value); });
    return editor;
  }
  for (const AidOutput& aid : experiment.description().all<AidOutput>()) {
    if (aid.key != key) continue;
    auto* box = new QCheckBox(qt("Show " + lowerCase(aid.label.substr(0, 1)) + aid.label.substr(1)));
    box->setToolTip(tooltip(aid.help));
    box->setFocusPolicy(Qt::TabFocus);
    connect(box, &QCheckBox::clicked, this, [this, key](bool on) { controller_->showAid(key, on); });
    return box;
  }
  return nullptr;
}

void QuickControls::showValues() {
  for (const auto& [key, control] : controls_) {
    if (auto* box = qobject_cast<QCheckBox*>(control))
      box->setChecked(controller_->current()->view.aids.contains(key));
    // A lesson sets its view as it opens, when the controls may still be those of the last run.
    if (auto* editor = qobject_cast<ValueEditor*>(control);
        editor != nullptr && controller_->parameters().contains(key))
      editor->showValue(controller_->parameters().at(key).value);
  }
}

}  // namespace rotorlab
