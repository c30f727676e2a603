#include "core/simulation/fingerprint.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/files.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

/// The events that reach the experiment's side up to a tick, as text in which equal events are spelled alike.
std::string eventsUpTo(Tick tick, const std::vector<Event>& events, const Experiment& experiment) {
  const auto tickOf = [&](const Event& event) { return event.tickOn(experiment.description().clock); };
  Scenario past;
  for (const Event& given : events) {
    if (given.side != Side::Both && given.side != experiment.side) continue;
    Event event = experiment.check(given);
    event.derived.clear();
    event.name.clear();
    event.side = Side::Both;
    if (tickOf(event) <= tick) past.events.push_back(std::move(event));
  }
  std::ranges::stable_sort(past.events, {}, tickOf);
  return formatScenario(past);
}

}  // namespace

Fingerprint::Fingerprint(const Experiment& experiment, const std::vector<Event>& events, Tick upTo)
    : events_(eventsUpTo(upTo, events, experiment)) {
  parameters_["simulation"] = {lowerCase(experiment.scenario.simulation)};
  for (const ParameterSpec& spec : experiment.parameters.specs()) {
    if (spec.onlyAdvises) continue;
    parameters_[spec.key] = entryOf(experiment.parameters.value(spec.key), experiment.scenario);
    parameters_[spec.key].isChosen = experiment.parameters.isChosen(spec.key);
  }
  takeTextFiles(experiment.scenario);
}

Fingerprint Fingerprint::ofSaved(const Scenario& saved, const Experiment& present, Tick upTo) {
  Fingerprint fingerprint(present, saved.events, upTo);
  std::map<std::string, Entry>& entries = fingerprint.parameters_;
  entries["simulation"] = {lowerCase(saved.simulation)};
  for (const ParameterSpec& spec : present.parameters.specs()) {
    if (!spec.onlyAdvises && present.parameters.isChosen(spec.key))
      entries[spec.key] = {toText(spec.initial)};
  }
  for (const Settings* settings : {&saved.asSaved.derived, &saved.parameters}) {
    for (const auto& [key, setting] : *settings) {
      const ParameterSpec* spec = present.parameters.find(key);
      // A default that this version has no key for decided nothing that the user chose.
      if (spec == nullptr ? settings == &saved.parameters : !spec->onlyAdvises)
        entries[spec == nullptr ? key : spec->key] = entryOf(setting.value, saved);
    }
  }
  fingerprint.takeTextFiles(saved);
  return fingerprint;
}

Fingerprint::Entry Fingerprint::entryOf(const Value& value, const Scenario& scenario) {
  const std::string name = toText(value);
  if (scenario.files.contains(name)) return {name, checksumOfContent(scenario.files.at(name))};
  if (scenario.data.contains(name)) return {name, checksumOfContent(*scenario.data.at(name))};
  if (scenario.linked.contains(name)) return {name, scenario.linked.at(name).checksum};
  const Settings& checksums = scenario.asSaved.fileChecksums;
  return {name, checksums.contains(name) ? toText(checksums.at(name).value) : ""};
}

void Fingerprint::takeTextFiles(const Scenario& scenario) {
  textFiles_.clear();
  for (const auto& [name, text] : scenario.files) textFiles_[name] = checksumOfContent(text);
}

std::string Fingerprint::hex() const {
  Checksum checksum;
  for (const auto& [key, entry] : parameters_)
    checksum.add(key).add(entry.content.empty() ? entry.text : entry.content);
  for (const auto& entry : textFiles_) checksum.add(entry.second);
  return checksum.add(events_).hex();
}

std::optional<std::string> Fingerprint::differenceFrom(const Fingerprint& other) const {
  // A changed file comes first, since it may be why derived values differ.
  for (const auto& [name, content] : textFiles_) {
    if (other.textFiles_.contains(name) && other.textFiles_.at(name) != content)
      return fmt::format("another version of the file {}", name);
  }
  std::optional<std::string> otherValue;
  bool namesChosen = false;
  for (const auto& [key, own] : parameters_) {
    const auto found = other.parameters_.find(key);
    const bool hasKey = found != other.parameters_.end();
    if (hasKey && !own.content.empty() && !found->second.content.empty()) {
      if (own.content != found->second.content)
        return fmt::format("other content in the file that {} names ({})", key, own.text);
    } else if (!hasKey || own.text != found->second.text) {
      // A value that the user chose is named before those that only follow from it.
      const bool isChosen = hasKey && found->second.isChosen;
      if (!otherValue || (isChosen && !namesChosen)) otherValue = fmt::format("{} = {}", key, own.text);
      namesChosen = namesChosen || isChosen;
    }
  }
  if (!otherValue && events_ != other.events_) return "other events";
  return otherValue;
}

}  // namespace rotorlab
