#include "app/window/parameters/parameter_panel.h"

#include <fmt/core.h>

#include <QLabel>
#include <QScrollBar>
#include <QToolButton>
#include <QVBoxLayout>
#include <algorithm>

#include <QTimer>
#include "app/qt/qt_text.h"
#include "app/window/common/value_editor.h"

namespace rotorlab {
namespace {

/// Adds a button and the column that it shows and hides.
QVBoxLayout& addFold(QVBoxLayout& column, const std::string& title, bool isOpen, bool isHeading,
                     const std::function<void()>& onToggle) {
  auto* button = new QToolButton;
  auto* body = new QWidget;
  button->setObjectName(isHeading ? "heading" : "aside");
  button->setAutoRaise(true);
  button->setFocusPolicy(Qt::TabFocus);
  button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  button->setIconSize({10, 10});
  button->setText(qt(title));
  column.addWidget(button);
  column.addWidget(body);
  const auto show = [button, body](bool open) {
    body->setVisible(open);
    button->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
  };
  show(isOpen);
  body->setProperty("fold", QVariant::fromValue<QObject*>(button));
  QObject::connect(button, &QToolButton::clicked, body, [show, body, onToggle] {
    show(body->isHidden());
    onToggle();
  });
  auto* inner = new QVBoxLayout(body);
  inner->setContentsMargins(0, 0, 0, 2);
  inner->setSpacing(5);
  return *inner;
}

}  // namespace

ParameterPanel::ParameterPanel(RunController& controller) : controller_(&controller) {
  setWidgetResizable(true);
  setAccessibleName("Parameters");
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMinimumWidth(fontMetrics().averageCharWidth() * 44);
  connect(&controller, &RunController::opened, this,
          [this](const RunSetup& setup) { rebuild(setup.experiment.parameters); });
  connect(&controller, &RunController::parametersChanged, this, [this](const Settings& values) {
    for (const auto& [key, editor] : editors_) editor->showValue(values.at(key).value);
  });
}

void ParameterPanel::rebuild(const Parameters& parameters) {
  const int scrolled = verticalScrollBar()->value();
  editors_.clear();
  if (QWidget* old = takeWidget()) old->deleteLater();
  const std::string& firstGroup = controller_->current()->experiment.description().presentation.firstGroup;
  auto* content = new QWidget;
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(10, 0, 8, 8);
  column->setSpacing(3);
  std::vector<std::string> groups = parameters.groups();
  std::ranges::stable_partition(groups, [&](const std::string& group) { return group == firstGroup; });
  for (const std::string& group : groups) addGroup(*column, group, parameters);
  column->addStretch();
  setWidget(content);
  verticalScrollBar()->setValue(scrolled);
}

/// Lists come first, then the first few sliders; the rest is folded away.
void ParameterPanel::addGroup(QVBoxLayout& column, const std::string& group, const Parameters& parameters) {
  constexpr std::size_t slidersInView = 3;
  constexpr std::size_t groupsInView = 3;
  std::vector<const ParameterSpec*> main;
  std::vector<const ParameterSpec*> moreSliders;
  std::vector<const ParameterSpec*> restarting;
  std::size_t sliders = 0;
  const bool hasSliders = std::ranges::any_of(
      parameters.specs(), [&](const auto& spec) { return spec.group == group && spec.live; });
  for (const ParameterSpec& spec : parameters.specs()) {
    if (spec.group != group) continue;
    if (spec.live) {
      (++sliders <= slidersInView ? main : moreSliders).push_back(&spec);
    } else {
      (sliders == 0 || !hasSliders ? main : restarting).push_back(&spec);
    }
  }
  const auto fold = [&](QVBoxLayout& parent, const std::string& title, bool opensAtFirst,
                        bool isHeading) -> QVBoxLayout& {
    const std::string key = group + "/" + title;
    return addFold(parent, title, opensAtFirst != toggled_.contains(key), isHeading, [this, key] {
      if (toggled_.erase(key) == 0) toggled_.insert(key);
    });
  };
  const auto fill = [&](QVBoxLayout& target, const std::vector<const ParameterSpec*>& specs) {
    for (const ParameterSpec* spec : specs) addEditor(target, *spec, parameters.value(spec->key));
  };
  QVBoxLayout& body = fold(column, group, static_cast<std::size_t>(column.count()) < 2 * groupsInView, true);
  if (!hasSliders) {
    auto* note = new QLabel("A change here restarts the run.");
    note->setEnabled(false);
    body.addWidget(note);
  }
  fill(body, main);
  if (moreSliders.size() == 1) fill(body, moreSliders);
  if (moreSliders.size() > 1)
    fill(fold(body, fmt::format("{} more", moreSliders.size()), false, false), moreSliders);
  if (!restarting.empty()) fill(fold(body, "Set-up (restarts the run)", false, false), restarting);
}

void ParameterPanel::addEditor(QVBoxLayout& column, const ParameterSpec& spec, const Value& value) {
  ParameterSpec shown = spec;
  if (spec.sameAs) shown.help += " It follows " + *spec.sameAs + " until it is given a value of its own.";
  if (!spec.live) shown.help += " A change restarts the run.";
  auto* editor = new ValueEditor(shown, value, ValueEditor::Layout::Stacked);
  connect(editor, &ValueEditor::edited, this,
          [this, key = spec.key](const Value& edited) { controller_->change(key, edited); });
  editors_[spec.key] = editor;
  column.addWidget(editor);
}

QWidget* ParameterPanel::reveal(const std::string& key) {
  if (!editors_.contains(key)) return nullptr;
  ValueEditor* editor = editors_.at(key);
  for (QWidget* outer = editor; outer != this; outer = outer->parentWidget()) {
    auto* fold = qobject_cast<QToolButton*>(outer->property("fold").value<QObject*>());
    if (fold != nullptr && outer->isHidden()) fold->click();
  }
  // Once the folds have been laid out.
  QTimer::singleShot(50, editor, [this, editor] { ensureWidgetVisible(editor); });
  return editor;
}

}  // namespace rotorlab
