#include "core/simulation/lesson_plan.h"

#include <fmt/format.h>
#include <algorithm>

#include <utility>
#include "core/support/files.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

std::string controlNamed(const std::string& name, const std::vector<std::string>& known,
                         const LessonStep& step) {
  if (const auto match = matchWord(name, known)) return *match;
  throw InputError(step.origin, fmt::format("there is no control '{}'. {}", name, suggestion(name, known)));
}

void checkQuestion(const LessonStep& step) {
  constexpr std::size_t mostChoices = 6;
  if (!step.isQuestion()) {
    if (step.answer == 0 && step.explanation.empty()) return;
    throw InputError(step.origin, "'answer' and 'explanation' need 'choices'.");
  }
  if (step.choices.size() < 2 || step.choices.size() > mostChoices ||
      std::ranges::count(step.choices, "") > 0)
    throw InputError(step.origin,
                     fmt::format("a question needs 2 to {} choices, each with a text.", mostChoices));
  if (step.answer < 1 || step.answer > step.choices.size())
    throw InputError(
        step.origin,
        fmt::format("'answer' must be the number of the right choice, from 1 to {}.", step.choices.size()));
}

void requirePicture(const std::string& bytes, const std::string& name, const std::string& origin) {
  if (!bytes.starts_with("\x89PNG") && !bytes.starts_with("\xFF\xD8\xFF"))
    throw InputError(origin, fmt::format("the picture '{}' is not a PNG or JPEG file.", name));
}

}  // namespace

std::vector<std::string> controlsOf(const Experiment& experiment) {
  const Description& description = experiment.description();
  std::vector<std::string> controls = experiment.parameters.keys();
  for (const CommandSpec& command : description.commands) controls.push_back(command.name);
  for (const ToolSpec& tool : description.tools) controls.push_back(tool.action);
  for (const AidOutput& aid : description.all<AidOutput>()) controls.push_back(aid.key);
  return controls;
}

std::shared_ptr<const std::string> readLessonPicture(const std::filesystem::path& file,
                                                     const std::string& origin) {
  constexpr std::uintmax_t largest = 8 << 20;
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error)
    throw InputError(origin,
                     fmt::format("the picture '{}' cannot be read: {}.", file.string(), error.message()));
  if (size > largest)
    throw InputError(origin, fmt::format("the picture '{}' has more than {} MB. Make it smaller.",
                                         file.string(), largest >> 20));
  auto bytes = std::make_shared<const std::string>(readFile(file));
  requirePicture(*bytes, file.string(), origin);
  return bytes;
}

void attachPictures(Scenario& scenario) {
  for (const LessonStep& step : scenario.steps) {
    if (step.picture.empty()) continue;
    if (scenario.data.contains(step.picture)) {
      requirePicture(*scenario.data.at(step.picture), step.picture, step.origin);
    } else {
      scenario.data.emplace(step.picture, readLessonPicture(scenario.folder / step.picture, step.origin));
    }
  }
}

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
  for (Event& event : step.events) event = experiment.check(event);
  checkQuestion(step);
  if (!step.highlight.empty()) step.highlight = controlNamed(step.highlight, controlsOf(experiment), step);
}

std::vector<Event> eventsOf(const LessonStep& step, const Description& description) {
  std::vector<Event> events;
  if (!step.press.empty())
    events = std::ranges::find(description.commands, step.press, &CommandSpec::name)->events;
  if (!step.set.empty()) events.push_back({.action = setAction, .arguments = step.set});
  if (step.click) events.push_back(*step.click);
  events.insert(events.end(), step.events.begin(), step.events.end());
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
    now += step.skip;
    for (const auto& [key, setting] : step.compare) {
      const bool isLive = experiment.parameters.spec(key).live;
      // As in the window, another parameter starts another copy, which has the original's past.
      if (scenario.comparison && scenario.comparison->key != key)
        std::erase_if(scenario.events, [](const Event& event) { return event.side == Side::Copy; });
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
