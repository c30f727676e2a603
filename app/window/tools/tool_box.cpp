#include "app/window/tools/tool_box.h"

#include <QActionGroup>
#include <QHBoxLayout>
#include <QLabel>
#include <QMenu>
#include <algorithm>

#include <QScreen>
#include <QToolButton>
#include "app/qt/qt_text.h"
#include "app/render/renderers.h"
#include "app/window/common/actions.h"
#include "app/window/common/value_editor.h"

namespace rotorlab {

ToolBox::ToolBox(RunController& controller, LessonController& lesson, QMenu& menu)
    : QToolBar("Tools"), controller_(&controller), lesson_(&lesson), menu_(&menu), options_(new QWidget) {
  setObjectName("tools");
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  auto* row = new QHBoxLayout(options_);
  row->setContentsMargins(10, 4, 10, 4);
  row->setSpacing(16);
  options_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  options_->setFixedHeight(fontMetrics().height() + 18);
  connect(&controller, &RunController::opened, this,
          [this](const RunSetup& setup) { begin(setup.experiment.description()); });
}

void ToolBox::begin(const Description& description) {
  // Sizes that were chosen for one domain may not suit another.
  const double extent = rendererFor(description).extent;
  if (std::exchange(extent_, extent) != extent) values_.clear();
  description_ = description;
  dropInvalidOptions();
  delete owner_;
  owner_ = new QObject(this);
  if (std::ranges::count(description.tools, chosen_, &ToolSpec::action) == 0)
    chosen_ = description.tools.at(0).action;

  auto* group = new QActionGroup(owner_);
  for (const ToolSpec& tool : description.tools) {
    QAction* action =
        makeAction(*group, {tool.action, tool.label, tool.label + ". " + tool.help, tool.shortcut},
                   [this, name = tool.action] { choose(name); });
    action->setCheckable(true);
    action->setChecked(tool.action == chosen_);
    addAction(action);
    // A laptop's screen has room for the names of only the first few tools.
    if (actions().size() > 4 && description.tools.size() > 5 && screen()->size().width() < 1600)
      qobject_cast<QToolButton*>(widgetForAction(action))->setToolButtonStyle(Qt::ToolButtonIconOnly);
  }
  addSeparator()->setParent(owner_);
  for (const CommandSpec& command : description.commands) {
    addAction(makeAction(*owner_, {command.name, command.label, command.help, command.shortcut},
                         [this, name = command.name, events = command.events] {
                           if (lesson_->takePress(name)) return;
                           controller_->post(events);
                           if (!controller_->state().playing) controller_->setPlaying(true);
                         }));
  }
  menu_->addActions(actions());
  choose(chosen_);
}

/// A new run may not offer what was chosen in the last one, such as the name of a region.
void ToolBox::dropInvalidOptions() {
  for (const ActionSpec& action : description_.actions) {
    std::erase_if(values_[action.name], [&](const auto& option) {
      const auto spec = std::ranges::find(action.arguments, option.first, &ParameterSpec::key);
      return spec == action.arguments.end() ||
             (!spec->choices.empty() && std::ranges::count(spec->choices, toText(option.second.value)) == 0);
    });
  }
}

const ActionSpec& ToolBox::chosenAction() const {
  return *std::ranges::find(description_.actions, chosen_, &ActionSpec::name);
}

Value ToolBox::valueOf(const ParameterSpec& spec) const {
  const auto tool = values_.find(chosen_);
  return tool != values_.end() && tool->second.contains(spec.key) ? tool->second.at(spec.key).value
                                                                  : spec.initial;
}

void ToolBox::choose(const std::string& action) {
  chosen_ = action;
  qDeleteAll(options_->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
  for (const ParameterSpec& spec : chosenAction().arguments) {
    if (spec.live) addOption(spec);
  }
  auto* hint = new QLabel(qt(std::ranges::find(description_.tools, action, &ToolSpec::action)->help));
  hint->setObjectName("aside");
  hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  qobject_cast<QHBoxLayout*>(options_->layout())->addWidget(hint, 1);
  announceBrush();
}

void ToolBox::addOption(const ParameterSpec& spec) {
  auto* editor = new ValueEditor(spec, valueOf(spec), ValueEditor::Layout::InLine);
  options_->layout()->addWidget(editor);
  connect(editor, &ValueEditor::edited, this, [this, editor, spec](const Value& value) {
    try {
      const Value accepted = checked(spec, {value});
      values_[chosen_][spec.key] = {accepted};
    } catch (const InputError& error) {
      emit controller_->noticed({error.what(), true});
    }
    editor->showValue(valueOf(spec));
    announceBrush();
  });
}

void ToolBox::announceBrush() {
  const std::vector<ParameterSpec>& arguments = chosenAction().arguments;
  const auto radius = std::ranges::find(arguments, "radius", &ParameterSpec::key);
  emit brushChanged(radius == arguments.end() ? 0 : std::get<double>(valueOf(*radius)),
                    std::ranges::find(description_.tools, chosen_, &ToolSpec::action)->drawsLine);
}

void ToolBox::stroke(Point from, Point to, bool isClick) {
  const bool drags = std::ranges::count(chosenAction().arguments, "x2", &ParameterSpec::key) > 0;
  if (!isClick && !drags) return;
  if (isClick ? lesson_->takeClick(to) : lesson_->isPlaying() && strokeWasTaken_) {
    strokeWasTaken_ = true;
    return;
  }
  strokeWasTaken_ = false;
  Event event{.action = chosen_, .arguments = values_[chosen_]};
  const Settings ends = {{"x", {from.x}}, {"y", {from.y}}, {"z", {from.z}},
                         {"x2", {to.x}},  {"y2", {to.y}},  {"z2", {to.z}}};
  for (const ParameterSpec& spec : chosenAction().arguments) {
    if (ends.contains(spec.key)) event.arguments[spec.key] = ends.at(spec.key);
  }
  controller_->post({event}, isClick);
}

}  // namespace rotorlab
