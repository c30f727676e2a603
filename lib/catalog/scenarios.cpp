#include "lib/catalog/scenarios.h"

#include <fmt/core.h>

#include <algorithm>
#include "core/support/files.h"
#include "core/support/resources.h"
#include "lib/catalog/simulations.h"
#include "lib/formats/checkpoint.h"
#include "lib/formats/mp4.h"
#include "lib/formats/png.h"
#include "lib/formats/web_page.h"

namespace rotorlab {
namespace {

constexpr const char* scenarioFolder = "resources/scenarios/";

Scenario builtIn(const std::string& name) {
  Scenario scenario = parseScenario(resource(scenarioFolder + name + ".toml"), name);
  scenario.name = name;
  return scenario;
}

/// `number` counts from 1, and is empty if the user gave none.
Scenario fromPage(const std::filesystem::path& file, const std::string& number) {
  const std::vector<CarriedScenario> carried = scenariosInPage(file);
  const ParameterSpec spec{.key = "the number after #",
                           .minimum = 1,
                           .maximum = static_cast<double>(carried.size()),
                           .whole = true};
  const double chosen = number.empty() ? 1 : std::get<double>(checked(spec, {number, file.string()}));
  Scenario scenario = parseScenario(carried[static_cast<std::size_t>(chosen) - 1].text, file.string());
  if (number.empty() && carried.size() > 1)
    scenario.notices.push_back(
        fmt::format("This is the first of the page's {0} scenarios. For another, name it as in {1}#{0}.",
                    carried.size(), file.filename().string()));
  return scenario;
}

Scenario fromFile(const std::filesystem::path& file) {
  if (extensionOf(file) == ".toml") return parseScenario(readTextFile(file), file.string());
  if (auto scenario = scenarioOfCheckpoint(file)) return *scenario;
  if (extensionOf(file) == ".mp4") return parseScenario(scenarioInMp4(file), file.string());
  if (const auto carried = extensionOf(file) == ".png" ? readPng(file).scenario : std::nullopt) {
    Scenario scenario = parseScenario(*carried, file.string());
    scenario.opensAtEnd = true;
    return scenario;
  }
  if (auto scenario = impliedScenario(file)) return *scenario;
  std::error_code ignored;
  if (file.has_extension() || std::filesystem::is_regular_file(file, ignored)) {
    throw InputError(
        file.string(),
        fmt::format("Rotorlab opens files that end in .toml, {}, and its own .mp4 movies and .html pages.",
                    join(impliedExtensions(), ", ")));
  }
  throw InputError(fmt::format("unknown scenario '{}'. {}", file.string(),
                               suggestion(file.string(), resourceNames(scenarioFolder))));
}

/// `key` is events.NAME.ARGUMENT, and the name may be the event's number in the file.
void changeEvent(Scenario& scenario, const std::string& key, const Setting& setting) {
  const std::size_t start = key.find('.') + 1;
  const std::size_t end = std::min(key.find('.', start), key.size());
  std::vector<std::string> names;
  names.reserve(scenario.events.size());
  for (const Event& event : scenario.events)
    names.push_back(event.name.empty() ? std::to_string(names.size() + 1) : event.name);
  const std::string given = key.substr(start, end - start);
  const auto name = matchWord(given, names);
  if (!name || end == key.size()) {
    throw InputError(setting.origin,
                     fmt::format("'{}' names no event's argument. Write events.NAME.ARGUMENT. {}", key,
                                 names.empty() ? "The scenario has no events." : suggestion(given, names)));
  }
  Event& event = scenario.events[static_cast<std::size_t>(std::ranges::find(names, *name) - names.begin())];
  const std::string argument = key.substr(end + 1);
  if (lowerCase(argument) == "at") {
    event.time = std::get<double>(checked({.key = key, .minimum = 0, .maximum = Clock::latestTime}, setting));
    return;
  }
  std::erase_if(event.arguments,
                [&](const auto& entry) { return lowerCase(entry.first) == lowerCase(argument); });
  event.derived.erase(lowerCase(argument));
  event.arguments[argument] = {setting.value, setting.origin, 1};
}

}  // namespace

const std::vector<GallerySection>& gallery() {
  static const std::vector<GallerySection> all = [] {
    std::vector<GallerySection> sections;
    for (const std::string& line : split(resource("resources/gallery.txt"), '\n')) {
      if (line.ends_with(':')) {
        sections.push_back({line.substr(0, line.size() - 1)});
      } else if (line.starts_with(' ')) {
        sections.back().scenarios.push_back(builtIn(split(trim(line), ' ')[0]));
      }
    }
    return sections;
  }();
  return all;
}

const Scenario* lessonAfter(const Scenario& lesson) {
  const Scenario* before = nullptr;
  for (const GallerySection& section : gallery()) {
    for (const Scenario& scenario : section.scenarios) {
      if (scenario.steps.empty()) continue;
      if (before != nullptr && before->name == lesson.origin)
        return before->simulation.starts_with("cardiac") == scenario.simulation.starts_with("cardiac")
                   ? &scenario
                   : nullptr;
      before = &scenario;
    }
  }
  return nullptr;
}

std::vector<std::string> cardiacCourse() {
  std::vector<std::string> names;
  for (const GallerySection& section : gallery()) {
    for (const Scenario& scenario : section.scenarios) {
      if (!scenario.steps.empty() && scenario.simulation.starts_with("cardiac"))
        names.push_back(scenario.name);
    }
  }
  return names;
}

std::vector<std::string> scenariosNamedBy(const std::string& nameOrPath) {
  if (!isWebPage(nameOrPath)) return {nameOrPath};
  std::vector<std::string> names(scenariosInPage(nameOrPath).size());
  for (std::size_t index = 0; index < names.size(); ++index)
    names[index] = fmt::format("{}#{}", nameOrPath, index + 1);
  return names;
}

Scenario loadScenario(const std::string& nameOrPath) {
  if (const auto name = matchWord(nameOrPath, resourceNames(scenarioFolder))) return builtIn(*name);
  // A part of a web page is named as in a browser's address.
  const std::size_t hash = nameOrPath.rfind('#');
  const bool namesPart = hash != std::string::npos && isWebPage(nameOrPath.substr(0, hash)) &&
                         parseNumber(nameOrPath.substr(hash + 1));
  const std::filesystem::path file(namesPart ? nameOrPath.substr(0, hash) : nameOrPath);
  Scenario scenario =
      isWebPage(file) ? fromPage(file, namesPart ? nameOrPath.substr(hash + 1) : "") : fromFile(file);
  scenario.name = file.stem().string();
  scenario.origin = file.string();
  scenario.folder = file.parent_path();
  if (scenario.needsUpgrade) upgradeScenario(kindOf(scenario), scenario);
  if (const auto& complete = kindOf(scenario).completeScenario) complete(scenario);
  return scenario;
}

void changeScenario(Scenario& scenario, const Settings& changes) {
  constexpr std::string_view viewPrefix = "view.";
  Settings parameters;
  Settings view;
  for (const auto& [key, setting] : changes) {
    if (lowerCase(key).starts_with(viewPrefix)) {
      view[lowerCase(key).substr(viewPrefix.size())] = setting;
    } else if (lowerCase(key).starts_with("events.")) {
      changeEvent(scenario, key, setting);
    } else {
      parameters[key] = setting;
    }
  }
  // The ends of the colour bar belong to the field for which they were chosen.
  if (view.contains("field")) {
    for (const char* end : {"low", "high"}) scenario.view.erase(end);
  }
  for (const auto& [key, setting] : view) scenario.view[key] = setting;
  changeParameters(kindOf(scenario), scenario, parameters);
}

}  // namespace rotorlab
