#include "core/simulation/lesson_plan.h"

#include <fmt/format.h>
#include <algorithm>

#include <utility>
#include "core/support/text.h"

namespace rotorlab {
namespace {

std::string controlNamed(const std::string& name, const std::vector<std::string>& known,
                         const LessonStep& step) {
  if (const auto match = matchWord(name, known)) return *match;
  throw InputError(step.origin, fmt::format("there is no control '{}'. {}", name, suggestion(name, known)));
}

}  // namespace

void checkStep(const Experiment& experiment, LessonStep& step) {
  const Description& description = experiment.description();
  std::vector<std::string> controls(description.commands.size());
  std::ranges::transform(description.commands, controls.begin(), &CommandSpec::name);
  if (!step.press.empty()) step.press = controlNamed(step.press, controls, step);
  if (step.click) step.click = experiment.check(*step.click);
  if (step.click && std::ranges::count(description.tools, step.click->action, &ToolSpec::action) == 0)
    throw InputError(step.origin, fmt::format("'{}' is not the action of a mouse tool.", step.click->action));
  step.set = experiment.check({.action = setAction, .arguments = step.set}).arguments;
  if (step.compare.size() > 1) throw InputError(step.origin, "'compare' takes one parameter.");
  if (!step.compare.empty()) {
    const auto [key, setting] = *step.compare.begin();
    const ParameterSpec& spec = experiment.parameters.spec(key, setting.origin);
    step.compare = {{spec.key, {checked(spec, setting), setting.origin}}};
  }
  if (step.highlight.empty()) return;
  for (const ToolSpec& tool : description.tools) controls.push_back(tool.action);
  for (const std::string& key : experiment.parameters.keys()) controls.push_back(key);
  step.highlight = controlNamed(step.highlight, controls, step);
}

std::vector<Event> eventsOf(const LessonStep& step, const Description& description) {
  std::vector<Event> events;
  if (!step.press.empty())
    events = std::ranges::find(description.commands, step.press, &CommandSpec::name)->events;
  if (!step.set.empty()) events.push_back({.action = setAction, .arguments = step.set});
  if (step.click) events.push_back(*step.click);
  for (Event& event : events) event.isFromStep = true;
  return events;
}

Scenario withStepsUndone(Scenario recording, const Experiment& experiment) {
  if (recording.comparison && recording.comparison->isFromStep) recording.comparison.reset();
  std::erase_if(recording.events, [&](const Event& event) {
    return event.isFromStep || (event.side == Side::Copy && !recording.comparison);
  });
  recording.steps = std::exchange(recording.stepsSetAside, {});
  for (LessonStep& step : recording.steps) checkStep(experiment, step);
  return recording;
}

Scenario withStepsDone(const Experiment& experiment) {
  Scenario scenario = experiment.scenario;
  const Clock& clock = experiment.description().clock;
  double now = 0;
  for (const LessonStep& step : std::exchange(scenario.steps, {})) {
    std::vector<Event> events = eventsOf(step, experiment.description());
    for (const auto& [key, setting] : step.compare) {
      const bool isLive = experiment.parameters.spec(key).live;
      scenario.comparison = {key, isLive ? std::nullopt : std::optional(setting)};
      if (isLive) events.push_back({.action = setAction, .arguments = step.compare, .side = Side::Copy});
    }
    for (Event& event : events) {
      // The window posts a step's events on a tick, so times between ticks count from there.
      event.time += experiment.check(event).startsBetweenTicks ? clock.timeAt(clock.tickAt(now)) : now;
      scenario.events.push_back(event);
    }
    now += step.play;
  }
  return scenario;
}

}  // namespace rotorlab
