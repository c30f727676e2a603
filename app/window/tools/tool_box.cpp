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
  setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
  auto* row = new QHBoxLayout(options_);
  row->setContentsMargins(10, 4, 10, 4);
  row->setSpacing(16);
  options_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  options_->setFixedHeight(fontMetrics().height() + 18);
  connect(&controller, &RunController::opened, this, [this](const RunSetup& setup) {
    if (std::exchange(scenario_, setup.base.origin) != setup.base.origin) chosen_.clear();
    begin(setup.experiment.description());
  });
  connect(&controller, &RunController::frameReady, this, &ToolBox::watchOffers);
  // The options show those of the click that a lesson asks for.
  connect(&lesson, &LessonController::changed, this, [this] { choose(chosen_); }, Qt::QueuedConnection);
}

void ToolBox::watchOffers(const Frame& frame) {
  const auto offer = std::ranges::find_if(frame.aids, [](const Aid& aid) { return aid.offer.has_value(); });
  offer_ = offer == frame.aids.end() ? std::nullopt : std::optional(*offer);
  // The place moves with the wave, faster than a newcomer can aim.
  if (offer_ && std::exchange(mayPauseForOffer_, false) && isHelpful_ && !lesson_->isPlaying())
    controller_->setPlaying(false);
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
  }
  addSeparator()->setParent(owner_);
  for (const CommandSpec& command : description.commands) {
    addAction(makeAction(*owner_, {command.name, command.label, command.help, command.shortcut},
                         [this, name = command.name, events = command.events] {
                           if (lesson_->takePress(name)) return;
                           mayPauseForOffer_ = false;
                           std::vector<Event> named = events;
                           for (Event& event : named) event.command = name;
                           controller_->post(named);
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

bool ToolBox::needsOptions() const {
  const auto tool = std::ranges::find(description_.tools, chosen_, &ToolSpec::action);
  return tool != description_.tools.end() && tool->needsOptions;
}

Value ToolBox::valueOf(const ParameterSpec& spec) const {
  if (const Event* click = lesson_->awaitedClick();
      click != nullptr && click->action == chosen_ && click->arguments.contains(spec.key))
    return click->arguments.at(spec.key).value;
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
  emit toolChosen();
  announceBrush();
}

void ToolBox::addOption(const ParameterSpec& spec) {
  auto* editor = new ValueEditor(spec, valueOf(spec), ValueEditor::Layout::InLine);
  options_->layout()->addWidget(editor);
  editor->setDisabled(lesson_->awaitedClick() != nullptr && lesson_->awaitedClick()->action == chosen_);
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
  if (isClick ? lesson_->takeClick(to) : strokeWasTaken_) {
    strokeWasTaken_ = true;
    return;
  }
  strokeWasTaken_ = false;
  Event event{.action = chosen_, .arguments = values_[chosen_]};
  const Settings ends = {{"x", {from.x}}, {"y", {from.y}}, {"z", {from.z}},
                         {"x2", {to.x}},  {"y2", {to.y}},  {"z2", {to.z}}};
  for (const ParameterSpec& spec : chosenAction().arguments) {
    if (spec.live && lesson_->awaitedClick() != nullptr) event.arguments[spec.key] = {valueOf(spec)};
    if (ends.contains(spec.key)) event.arguments[spec.key] = ends.at(spec.key);
  }
  strokeWasTaken_ = isClick && offer_ && offer_->offer.value_or(Event()).action == chosen_ &&
                    offer_->markers.at(0).reaches(to);
  mayPauseForOffer_ = !strokeWasTaken_;
  if (strokeWasTaken_) {
    controller_->player().takeOffer(offer_.value_or(Aid()).offer.value_or(event));
  } else {
    controller_->post({event}, isClick);
  }
  const bool setsGoing = std::ranges::find(description_.tools, chosen_, &ToolSpec::action)->setsGoing;
  if (isHelpful_ && setsGoing && !controller_->state().playing) controller_->setPlaying(true);
}

}  // namespace rotorlab
