#include "lib/lesson/step_recording.h"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include "core/support/text.h"

namespace rotorlab {

namespace {

/// Puts an event that comes at the very start of a step into the step's own keys, if one of them is free for
/// it.
bool takeAsCue(LessonStep& step, const Event& event, const Description& description) {
  if (!event.command.empty() &&
      (step.press == event.command || (step.press.empty() && !step.click && step.events.empty()))) {
    step.press = event.command;
  } else if (event.action == setAction) {
    for (const auto& [key, setting] : event.arguments) step.set[key] = setting;
  } else if (!step.click && step.events.empty() &&
             std::ranges::count(description.tools, event.action, &ToolSpec::action) > 0) {
    step.click = event;
  } else {
    return false;
  }
  return true;
}

bool isSameComparison(const Settings& first, const Settings& second) {
  return std::ranges::equal(first, second, [](const auto& one, const auto& other) {
    return one.first == other.first && one.second.value == other.second.value;
  });
}

}  // namespace

RecordedStep recordStep(const Scenario& recording, const Description& description, const StepStart& start,
                        double now, const Settings& compared) {
  std::vector<Event> events = recording.events;
  std::erase_if(events, [&](const Event& event) {
    return event.serial <= start.lastSerial || event.isFromStep || event.time > now;
  });
  RecordedStep recorded{.lastSerial = start.lastSerial};
  LessonStep& step = recorded.step;
  const double first = events.empty() ? start.time : std::max(start.time, events.front().time);
  step.skip = first - start.time;
  step.play = std::max(0.0, now - first);
  if (!isSameComparison(compared, start.compared)) step.compare = compared;
  recorded.isExact = isSameComparison(compared, start.compared) && now >= start.time;
  for (Event event : events) {
    recorded.lastSerial = std::max(recorded.lastSerial, event.serial);
    recorded.isExact = recorded.isExact && event.time >= start.time;
    if (event.side == Side::Copy) continue;
    // Rounding would leave 0.30000000000000004 in the file.
    event.time = std::round(1e6 * std::max(0.0, event.time - first)) / 1e6;
    event.serial = 0;
    event.side = Side::Both;
    if (event.time > 0 || !takeAsCue(step, event, description)) step.events.push_back(event);
  }
  return recorded;
}

std::string summaryOf(const LessonStep& step, const Experiment& experiment) {
  const Description& description = experiment.description();
  const auto settingText = [&](const Settings::value_type& entry) {
    const ParameterSpec& spec = experiment.parameters.spec(entry.first);
    const double* number = std::get_if<double>(&entry.second.value);
    const std::string value = number != nullptr
                                  ? fmt::format("{:.4g} {}", spec.shown(*number), spec.shownUnit())
                                  : spec.shownChoice(toText(entry.second.value));
    return fmt::format("{} at {}", spec.label, trim(value));
  };
  std::vector<std::string> parts;
  if (!step.press.empty())
    parts.push_back(std::ranges::find(description.commands, step.press, &CommandSpec::name)->label);
  for (const auto& entry : step.set) parts.push_back("Set " + settingText(entry));
  if (step.click)
    parts.push_back(std::ranges::find(description.tools, step.click->action, &ToolSpec::action)->label);
  if (!step.events.empty())
    parts.push_back(fmt::format("{} {}action{}", step.events.size(), parts.empty() ? "" : "more ",
                                step.events.size() == 1 ? "" : "s"));
  for (const auto& entry : step.compare) parts.push_back("Give a copy " + settingText(entry));
  if (!step.view.empty()) parts.emplace_back("Change the view");
  return parts.empty() ? "No action" : join(parts, "; ");
}

}  // namespace rotorlab
