#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "core/simulation/clock.h"
#include "core/simulation/scenario.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

using Entries = std::map<std::string, const toml::node*>;

class ScenarioReader {
 public:
  explicit ScenarioReader(std::string origin) : origin_(std::move(origin)) {}

  Scenario read(const toml::table& root) const {
    checkFormat(root);
    Scenario scenario{.origin = origin_};
    const Entries entries =
        knownEntries(root, {"format", "simulation", "title", "description", "until", "saved_by",
                            "recorded_on", "parameters", "view", "events", "files"});
    for (const auto& [key, node] : entries) {
      if (key == "simulation") scenario.simulation = text(*node, key);
      if (key == "title") scenario.title = text(*node, key);
      if (key == "description") scenario.description = trim(text(*node, key));
      if (key == "recorded_on") scenario.recordedOn = text(*node, key);
      if (key == "until") scenario.until = time(*node, key);
      if (key == "parameters") flatten(table(*node, key), "", scenario.parameters);
      if (key == "view") flatten(table(*node, key), "", scenario.view);
      if (key == "events") scenario.events = events(*node);
      if (key == "files") {
        for (const auto& [name, content] : table(*node, key)) {
          scenario.files[std::string(name.str())] = text(content, std::string(name.str()));
        }
      }
    }
    for (const char* key : {"format", "simulation", "until"}) {
      if (entries.contains(key)) continue;
      throw InputError(origin_,
                       fmt::format("'{}' is missing. A scenario begins with lines such as format = {}, "
                                   "simulation = \"cardiac\" and until = 1000.",
                                   key, scenarioFormat));
    }
    return scenario;
  }

 private:
  std::string place(const toml::node& node) const {
    return fmt::format("{}:{}", origin_, node.source().begin.line);
  }

  /// Comes first, because a newer format may have keys that we would call unknown.
  void checkFormat(const toml::table& root) const {
    for (const auto& [key, node] : root) {
      if (lowerCase(key.str()) != "format") continue;
      const double format = number(node, {.key = "format", .minimum = 1, .whole = true});
      if (format <= scenarioFormat) continue;
      throw InputError(place(node),
                       fmt::format("the scenario has format {}, and this Rotorlab reads up to format {}. "
                                   "Update Rotorlab to open it.",
                                   format, scenarioFormat));
    }
  }

  Entries knownEntries(const toml::table& source, const std::vector<std::string>& known) const {
    Entries entries;
    for (const auto& [key, node] : source) {
      const auto match = matchWord(key.str(), known);
      if (!match) {
        throw InputError(place(node),
                         fmt::format("unknown key '{}'. {}", key.str(), suggestion(key.str(), known)));
      }
      if (!entries.emplace(*match, &node).second) {
        throw InputError(place(node), fmt::format("'{}' is given twice.", *match));
      }
    }
    return entries;
  }

  const toml::table& table(const toml::node& node, const std::string& key) const {
    if (const toml::table* result = node.as_table()) return *result;
    throw InputError(place(node), fmt::format("'{}' must be a table.", key));
  }

  Setting setting(const toml::node& node, const std::string& key) const {
    if (const auto* string = node.as_string()) return {string->get(), place(node)};
    if (const auto* integer = node.as_integer()) return {static_cast<double>(integer->get()), place(node)};
    if (const auto* real = node.as_floating_point()) return {real->get(), place(node)};
    if (const auto* flag = node.as_boolean()) return {flag->get() ? "on" : "off", place(node)};
    throw InputError(place(node), fmt::format("'{}' must be a number or a text in quotes.", key));
  }

  std::string text(const toml::node& node, const std::string& key) const {
    return toText(setting(node, key).value);
  }

  double number(const toml::node& node, const ParameterSpec& spec) const {
    return std::get<double>(checked(spec, setting(node, spec.key)));
  }

  double time(const toml::node& node, const std::string& key) const {
    return number(node, {.key = key, .minimum = 0, .maximum = Clock::latestTime});
  }

  /// `a.b = 1`, `"a.b" = 1` and `b = 1` under `[a]` all give the key "a.b".
  void flatten(const toml::table& source, const std::string& prefix, Settings& settings) const {
    for (const auto& [name, node] : source) {
      const std::string key = prefix + std::string(name.str());
      if (const toml::table* inner = node.as_table()) {
        flatten(*inner, key + ".", settings);
      } else if (!settings.emplace(key, setting(node, key)).second) {
        throw InputError(place(node), fmt::format("'{}' is given twice.", key));
      }
    }
  }

  Condition condition(const toml::node& node) const {
    const Entries entries = knownEntries(table(node, "when"), {"column", "falls_through", "rises_through"});
    const bool rising = entries.contains("rises_through");
    if (!entries.contains("column") || entries.size() != 2) {
      throw InputError(place(node), "'when' needs a 'column' and either 'falls_through' or 'rises_through'.");
    }
    const std::string levelKey = rising ? "rises_through" : "falls_through";
    return {text(*entries.at("column"), "column"), number(*entries.at(levelKey), {.key = levelKey}), rising};
  }

  Event event(const toml::table& source) const {
    Event result{.origin = place(source)};
    flatten(source, "", result.arguments);
    for (const auto& [name, node] : source) {
      const std::string key = lowerCase(name.str());
      if (key == "at") result.time = time(node, key);
      if (key == "action") result.action = text(node, key);
      if (key == "when") result.condition = condition(node);
    }
    std::erase_if(result.arguments, [](const auto& entry) {
      const std::string key = lowerCase(entry.first);
      return key == "at" || key == "action" || key.starts_with("when.");
    });
    if (result.action.empty()) throw InputError(result.origin, "this event has no 'action'.");
    return result;
  }

  std::vector<Event> events(const toml::node& node) const {
    const toml::array* list = node.as_array();
    if (list == nullptr)
      throw InputError(place(node), "each event must begin with [[events]], in double brackets.");
    std::vector<Event> result;
    for (const toml::node& entry : *list) result.push_back(event(table(entry, "events")));
    return result;
  }

  std::string origin_;
};

std::string syntaxAdvice(const std::string& toml, std::size_t lineNumber) {
  const std::vector<std::string> lines = split(toml, '\n');
  if (lineNumber == 0 || lineNumber > lines.size()) return {};
  const std::string& line = lines[lineNumber - 1];
  const std::string value(trim(split(line.substr(line.find('=') + 1), '#')[0]));
  if (value.find(',') != std::string::npos &&
      value.find_first_not_of("0123456789,.+-eE") == std::string::npos) {
    return " Write numbers with a decimal point and no comma.";
  }
  if (line.find("“") != std::string::npos || line.find("”") != std::string::npos)
    return " Use straight quotes.";
  return {};
}

}  // namespace

const std::string& Scenario::attach(const std::string& fileName) {
  if (!files.contains(fileName)) files.emplace(fileName, readTextFile(folder / fileName));
  return files.at(fileName);
}

Scenario parseScenario(const std::string& toml, const std::string& origin) {
  try {
    return ScenarioReader(origin).read(toml::parse(toml));
  } catch (const toml::parse_error& error) {
    const toml::source_position at = error.source().begin;
    throw InputError(fmt::format("{}:{}:{}", origin, at.line, at.column),
                     fmt::format("not valid TOML. {}.{}", error.description(), syntaxAdvice(toml, at.line)));
  }
}

}  // namespace rotorlab
