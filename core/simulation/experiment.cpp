#include "core/simulation/experiment.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "core/simulation/lesson_plan.h"
#include "core/simulation/solver_parameters.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

std::string knownWord(const std::string& word, const std::vector<std::string>& known, const std::string& what,
                      const std::string& origin) {
  if (const auto match = matchWord(word, known)) return *match;
  throw InputError(origin, fmt::format("unknown {} '{}'. {}", what, word, suggestion(word, known)));
}

Settings checkedChanges(const Event& event, const Parameters& parameters) {
  Settings changes;
  for (const auto& [key, setting] : event.arguments) {
    const ParameterSpec& spec = parameters.spec(key, setting.origin);
    if (!spec.live) {
      throw InputError(setting.origin,
                       fmt::format("{} cannot change during a run. Set it under [parameters].", key));
    }
    mergeSetting(changes, spec, {checked(spec, setting), setting.origin, setting.precedence});
  }
  return changes;
}

/// The arguments of an action. Empty for an action that the simulation does not declare.
std::span<const ParameterSpec> argumentsOf(const std::string& name, const Description& description) {
  const auto action = std::ranges::find(description.actions, name, &ActionSpec::name);
  return action == description.actions.end() ? std::span<const ParameterSpec>() : action->arguments;
}

Experiment defineProblem(const SimulationKind& kind, Scenario& scenario, SavedDefaults saved) {
  ParameterReader reader(scenario.parameters, scenario.origin, std::move(saved));
  Experiment experiment;
  std::vector<std::string> earlier = std::exchange(scenario.notices, {});
  experiment.problem = kind.define(reader, scenario);
  experiment.notices = std::exchange(scenario.notices, std::move(earlier));
  experiment.parameters = reader.finish();
  return experiment;
}

SavedDefaults everySavedDefault(const Scenario& scenario) {
  SavedDefaults saved;
  for (const auto& [key, setting] : scenario.asSaved.derived) saved[key] = {setting};
  return saved;
}

bool hasEditedFiles(const Scenario& scenario) {
  return std::ranges::any_of(scenario.asSaved.fileChecksums, [&](const auto& entry) {
    const auto file = scenario.files.find(entry.first);
    return toText(entry.second.value) != (file == scenario.files.end()
                                              ? checksumOfFile(scenario.folder / entry.first)
                                              : Checksum().add(file->second).hex());
  });
}

/// An edit of an embedded file is made in the scenario, but a linked one can change without the user knowing.
void noteChangedLinks(const Scenario& scenario, std::vector<std::string>& notices) {
  for (const auto& [path, file] : scenario.linked) {
    const auto saved = scenario.asSaved.fileChecksums.find(path);
    if (saved != scenario.asSaved.fileChecksums.end() && toText(saved->second.value) != file.checksum)
      notices.push_back(path + " has changed since this scenario was saved, so the run is not a replay.");
  }
}

void noteRoundedTimes(const Scenario& scenario, const Experiment& experiment,
                      std::vector<std::string>& notices) {
  const Clock& clock = experiment.description().clock;
  const auto isRounded = [&](double time) { return clock.tickAt(time) != clock.tickContaining(time); };
  const auto rounded = [&](double time) { return clock.timeAt(clock.tickAt(time)); };
  const char* cure = experiment.parameters.contains("solver.ticks_per_ms")
                         ? " For finer ticks, raise solver.ticks_per_ms."
                         : "";
  const auto isMoved = [&](const Event& event) { return !event.startsBetweenTicks && isRounded(event.time); };
  if (const auto moved = std::ranges::find_if(scenario.events, isMoved); moved != scenario.events.end()) {
    const std::ptrdiff_t others = std::ranges::count_if(scenario.events, isMoved) - 1;
    notices.push_back(fmt::format("The event '{}' at {:g} {} happens at the next tick, {:g}{}.{}",
                                  moved->action, moved->time, clock.unit, rounded(moved->time),
                                  others > 0 ? fmt::format("; {} more are moved likewise", others) : "",
                                  cure));
  }
  if (isRounded(scenario.until))
    notices.push_back(fmt::format("The run ends at {:g} {}, the first tick after {:g}.{}",
                                  rounded(scenario.until), clock.unit, scenario.until, cure));
}

bool hasEditedParameters(const Scenario& scenario) {
  return !std::ranges::equal(
      scenario.parameters, scenario.asSaved.chosen, [](const auto& now, const auto& then) {
        return now.first == then.first && toText(now.second.value) == toText(then.second.value);
      });
}

/// The problem as it was before the scenario was edited. Empty if it cannot be set up, for example because it
/// needs a file that the edit has replaced.
std::optional<Experiment> problemAsSaved(const SimulationKind& kind, Scenario scenario) {
  if (hasEditedFiles(scenario)) return std::nullopt;
  scenario.parameters = scenario.asSaved.chosen;
  try {
    return defineProblem(kind, scenario, everySavedDefault(scenario));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Removes the derived arguments whose default the edit has moved, so that checking the event fills them in
/// again.
void dropMovedDefaults(Event& event, const std::optional<Experiment>& before, const Experiment& after) {
  for (const ParameterSpec& spec : argumentsOf(event.action, after.description())) {
    const auto isUnmoved = [&](const ParameterSpec& old) {
      return old.key == spec.key && old.initial == spec.initial;
    };
    if (before && std::ranges::any_of(argumentsOf(event.action, before->description()), isUnmoved)) continue;
    if (event.isDerived(spec.key)) event.arguments.erase(spec.key);
  }
}

/// A saved value can differ from its default for two reasons: the edit has moved the default, or this version
/// of Rotorlab has another one. Only the first should change the run. Setting the problem up both without and
/// with the edit tells them apart.
Experiment defineEditedProblem(const SimulationKind& kind, Scenario& scenario) {
  const std::optional<Experiment> before = problemAsSaved(kind, scenario);
  SavedDefaults saved;
  for (const auto& [key, setting] : scenario.asSaved.derived) {
    const ParameterSpec* spec = before ? before->parameters.find(key) : nullptr;
    if (spec != nullptr) saved[key] = {setting, spec->initial};
  }
  Experiment after = defineProblem(kind, scenario, std::move(saved));
  for (Event& event : scenario.events) dropMovedDefaults(event, before, after);
  for (LessonStep& step : scenario.steps) {
    if (step.click) dropMovedDefaults(*step.click, before, after);
    for (Event& event : step.events) dropMovedDefaults(event, before, after);
  }
  return after;
}

/// Sorts checked events by the tick at which they are applied. An event that starts between ticks is applied
/// a tick early. If it would thereby overtake one that comes before it, it waits for the next tick as that
/// one does.
void putInOrder(std::vector<Event>& events, const Clock& clock) {
  std::ranges::stable_sort(events, {}, [&](const Event& event) { return clock.tickAt(event.time); });
  for (auto first = events.begin(); first != events.end();) {
    const Tick tick = clock.tickAt(first->time);
    const auto last = std::find_if(first, events.end(),
                                   [&](const Event& event) { return clock.tickAt(event.time) != tick; });
    std::pair earliestWaiting(HUGE_VAL, last);
    for (auto event = first; event != last; ++event) {
      if (!event->startsBetweenTicks)
        earliestWaiting = std::min(earliestWaiting, std::pair(event->time, event));
    }
    for (; first != last; ++first)
      first->startsBetweenTicks =
          first->startsBetweenTicks && std::pair(first->time, first) < earliestWaiting;
  }
  std::ranges::stable_sort(events, {}, [&](const Event& event) { return event.tickOn(clock); });
}

}  // namespace

Event Experiment::check(Event event) const {
  std::vector<std::string> actions = {setAction, cancelAction};
  for (const ActionSpec& action : description().actions) actions.push_back(action.name);
  event.action = knownWord(event.action, actions, "action", event.origin);

  if (event.condition) {
    std::vector<std::string> columns;
    for (const ColumnInfo& column : description().columns) columns.push_back(column.key);
    event.condition->column = knownWord(event.condition->column, columns, "column", event.origin);
  }

  if (event.action == setAction) {
    event.arguments = checkedChanges(event, parameters);
    return event;
  }
  const std::span<const ParameterSpec> specs = argumentsOf(event.action, description());
  // A derived argument keeps its value, unless it is inherited: the other end of a spot moves with the spot.
  SavedDefaults saved;
  for (const ParameterSpec& spec : specs) {
    if (!event.isDerived(spec.key)) continue;
    if (!spec.sameAs) saved[spec.key] = {event.arguments.at(spec.key)};
    event.arguments.erase(spec.key);
  }
  const auto action = std::ranges::find(description().actions, event.action, &ActionSpec::name);
  if (action != description().actions.end() && action->derive) {
    for (const auto& [key, setting] : action->derive(event.arguments)) saved[key] = {setting};
  }
  ParameterReader reader(event.arguments, event.origin, std::move(saved));
  for (const ParameterSpec& spec : specs) reader.declare(spec);
  const Parameters arguments = reader.finish();
  event.arguments = arguments.settings();
  event.derived = arguments.derivedSettings();
  if (action != description().actions.end()) {
    try {
      if (action->read) event.typed = action->read(arguments);
    } catch (const InputError& error) {
      throw InputError(event.origin, error.what());
    }
    event.startsBetweenTicks = action->startsBetweenTicks;
  }
  return event;
}

Scenario Experiment::resolved() const {
  Scenario result = scenario;
  result.parameters = parameters.chosenSettings();
  result.asSaved = {result.parameters, parameters.derivedSettings()};
  for (const auto& [name, text] : result.files)
    result.asSaved.fileChecksums[name] = {Checksum().add(text).hex()};
  return result;
}

void upgradeScenario(const SimulationKind& kind, Scenario& scenario) {
  if (std::exchange(scenario.needsUpgrade, false) && kind.upgradeScenario) kind.upgradeScenario(scenario);
}

Experiment prepare(const SimulationKind& kind, Scenario scenario) {
  upgradeScenario(kind, scenario);
  const bool isEdited =
      !scenario.asSaved.derived.empty() && (hasEditedParameters(scenario) || hasEditedFiles(scenario));
  Experiment experiment = isEdited ? defineEditedProblem(kind, scenario)
                                   : defineProblem(kind, scenario, everySavedDefault(scenario));
  for (Event& event : scenario.events) event = experiment.check(event);
  putInOrder(scenario.events, experiment.description().clock);
  if (auto& comparison = scenario.comparison)
    comparison->key = experiment.parameters.spec(comparison->key, scenario.origin).key;
  for (LessonStep& step : scenario.steps) checkStep(experiment, step);
  attachPictures(scenario);
  for (std::string& control : scenario.controls)
    control = knownWord(control, controlsOf(experiment), "control", scenario.origin);
  noteChangedLinks(scenario, experiment.notices);
  noteRoundedTimes(scenario, experiment, experiment.notices);
  experiment.scenario = std::move(scenario);
  return experiment;
}

Experiment copyToCompare(const SimulationKind& kind, const Experiment& original) {
  const Comparison comparison = original.scenario.comparison.value_or(Comparison());
  Experiment copy = original;
  if (comparison.fromTheStart) {
    Scenario scenario = original.scenario;
    scenario.steps.clear();
    changeParameters(kind, scenario, {{comparison.key, *comparison.fromTheStart}});
    scenario.notices.clear();
    const std::vector<Event> events = std::exchange(scenario.events, {});
    copy = prepare(kind, std::move(scenario));
    for (const Event& event : events) {
      if (copy.accepts(event)) copy.scenario.events.push_back(event);
    }
  }
  if (copy.description().clock.ticksPerUnit != original.description().clock.ticksPerUnit)
    throw InputError(comparison.key + " cannot be compared: the two runs would not keep in step.");
  copy.side = Side::Copy;
  copy.scenario.checkpoint.clear();
  return copy;
}

bool Experiment::accepts(const Event& event) const {
  try {
    check(event);
  } catch (const InputError&) {
    return false;
  }
  return true;
}

void changeParameters(const SimulationKind& kind, Scenario& scenario, const Settings& changes) {
  for (const auto& [changed, setting] : changes) {
    const auto old = scenario.parameters.find(changed);
    if (old != scenario.parameters.end() && toText(old->second.value) == toText(setting.value)) continue;
    const auto outdated = [&, lower = lowerCase(changed)](const auto& entry) {
      // The error that a file accepts is that of its own grid. One that was given since is meant for any.
      return kind.dependsOn(lowerCase(entry.first), lower) &&
             (lowerCase(entry.first) != acceptedErrorKey || entry.second.precedence == 0);
    };
    std::vector<std::string> dropped;
    for (const auto& entry : scenario.parameters) {
      // The user did not write a built-in scenario's values, and so will not miss them.
      if (outdated(entry) && !scenario.isBuiltIn(entry.second.origin) && !changes.contains(entry.first))
        dropped.push_back(entry.first);
    }
    if (!dropped.empty())
      scenario.notices.push_back(
          fmt::format("With another {}, the scenario's values of these no longer apply: {}.", changed,
                      join(dropped, ", ")));
    std::erase_if(scenario.parameters, outdated);
    std::erase_if(scenario.controls,
                  [&](const std::string& key) { return outdated(std::pair(key, Setting())); });
    for (Event& event : scenario.events) {
      if (event.action == setAction) std::erase_if(event.arguments, outdated);
    }
  }
  std::vector<std::string> present;
  int precedence = 1;
  for (const auto& [key, setting] : scenario.parameters) {
    present.push_back(key);
    precedence = std::max(precedence, setting.precedence + 1);
  }
  for (const auto& [key, setting] : changes)
    scenario.parameters[matchWord(key, present).value_or(key)] = {setting.value, setting.origin, precedence};
}

}  // namespace rotorlab
