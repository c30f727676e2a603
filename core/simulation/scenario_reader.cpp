#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "core/simulation/clock.h"
#include "core/simulation/scenario.h"
#include "core/support/base64.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

using Entries = std::map<std::string, const toml::node*>;

class ScenarioReader {
 public:
  explicit ScenarioReader(std::string origin) : origin_(std::move(origin)) {}

  Scenario read(const toml::table& root) const {
    const double format = formatOf(root);
    Scenario scenario{.origin = origin_};
    const Entries entries =
        knownEntries(root, {"format",      "simulation", "title",   "description", "until",      "saved_by",
                            "recorded_on", "parameters", "view",    "events",      "files",      "summary",
                            "equations",   "paper",      "steps",   "keyframes",   "comparison", "data",
                            "as_saved",    "keywords",   "controls"});
    for (const auto& [key, node] : entries) {
      readHeading(key, *node, scenario);
      readTable(key, *node, scenario);
    }
    scenario.needsUpgrade = format == 1 && entries.contains("saved_by");
    if (entries.contains("as_saved")) readAsSaved(table(*entries.at("as_saved"), "as_saved"), scenario);
    if (!entries.contains("until")) scenario.until = durationOf(scenario.steps);
    for (const char* key : {"format", "simulation", "until"}) {
      if (entries.contains(key) || (key == std::string_view("until") && !scenario.steps.empty())) continue;
      throw InputError(origin_,
                       fmt::format("'{}' is missing. A scenario begins with lines such as format = {}, "
                                   "simulation = \"cardiac\" and until = 1000.",
                                   key, scenarioFormat));
    }
    return scenario;
  }

 private:
  void readHeading(const std::string& key, const toml::node& node, Scenario& scenario) const {
    if (key == "simulation") scenario.simulation = text(node, key);
    if (key == "title") scenario.title = text(node, key);
    if (key == "summary") scenario.summary = trim(text(node, key));
    if (key == "description") scenario.description = trim(text(node, key));
    if (key == "equations") scenario.equations = trim(text(node, key));
    if (key == "paper") scenario.paper = trim(text(node, key));
    if (key == "keywords") scenario.keywords = trim(text(node, key));
    if (key == "controls") scenario.controls = texts(node, key);
    if (key == "recorded_on") scenario.recordedOn = text(node, key);
    if (key == "until") scenario.until = time(node, key);
  }

  void readTable(const std::string& key, const toml::node& node, Scenario& scenario) const {
    if (key == "parameters") flatten(table(node, key), scenario.parameters);
    if (key == "view") flatten(table(node, key), scenario.view);
    if (key == "events") scenario.events = listOf(node, key, &ScenarioReader::event);
    if (key == "steps") scenario.steps = listOf(node, key, &ScenarioReader::step);
    if (key == "keyframes") scenario.keyframes = listOf(node, key, &ScenarioReader::keyframe);
    if (key == "comparison") scenario.comparison = comparison(table(node, key));
    if (key != "files" && key != "data") return;
    for (const auto& [quotedName, content] : table(node, key)) {
      const std::string name(quotedName.str());
      if (key == "files") {
        scenario.files[name] = text(content, name);
      } else if (auto bytes = fromBase64(text(content, name))) {
        scenario.data[name] = std::make_shared<std::string>(std::move(*bytes));
      } else {
        throw InputError(place(content),
                         fmt::format("the embedded file '{}' is damaged: it is not Base64.", name));
      }
    }
  }

  std::string place(const toml::node& node) const {
    return fmt::format("{}:{}", origin_, node.source().begin.line);
  }

  /// The file lists every value under [parameters]. Those that still are as Rotorlab derived them are not the
  /// user's.
  void readAsSaved(const toml::table& source, Scenario& scenario) const {
    SavedParameters& saved = scenario.asSaved;
    for (const auto& [key, node] : knownEntries(source, {"chosen", "derived", "file_checksums"})) {
      if (key == "chosen") saved.chosen = pairs(*node, key);
      if (key == "derived") saved.derived = pairs(*node, key);
      if (key == "file_checksums") saved.fileChecksums = pairs(*node, key);
    }
    for (const auto& [key, derived] : Settings(saved.derived)) {
      const auto listed = scenario.parameters.find(key);
      if (listed == scenario.parameters.end()) {
        // The user deleted the line, which is an edit that asks for today's default.
        saved.chosen.insert(saved.derived.extract(key));
      } else if (listed->second.value == derived.value) {
        saved.derived[key] = listed->second;
        scenario.parameters.erase(listed);
      }
    }
  }

  /// A list such as [["tissue.dx", 0.5], ["cell.set", "1"]].
  Settings pairs(const toml::node& node, const std::string& key) const {
    const auto refusal = [&](const toml::node& at) {
      return InputError(place(at),
                        fmt::format(R"('{}' must be a list of pairs such as ["key", 1]. Rotorlab writes it; )"
                                    "to do without it, delete it.",
                                    key));
    };
    if (!node.is_array()) throw refusal(node);
    Settings result;
    for (const toml::node& entry : *node.as_array()) {
      const toml::array* pair = entry.as_array();
      if (pair == nullptr || pair->size() != 2) throw refusal(entry);
      result[text(pair->front(), key)] = setting(pair->back(), key);
    }
    return result;
  }

  /// 0 if it is missing. This is read first, because a newer format may have keys that we would call unknown.
  double formatOf(const toml::table& root) const {
    for (const auto& [key, node] : root) {
      if (lowerCase(key.str()) != "format") continue;
      const double format = number(node, {.key = "format", .minimum = 1, .whole = true});
      if (format <= scenarioFormat) return format;
      throw InputError(place(node),
                       fmt::format("the scenario has format {}, and this Rotorlab reads up to format {}. "
                                   "Update Rotorlab to open it.",
                                   format, scenarioFormat));
    }
    return 0;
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
    // A list of intervals or names is the text with spaces between them.
    if (const toml::array* list = node.as_array();
        list != nullptr && !list->empty() &&
        (key.ends_with("intervals") || key.ends_with("variables") || key.ends_with("pairs") ||
         key == "measure.objects"))
      return {join(texts(node, key), " "), place(node)};
    throw InputError(place(node), fmt::format("'{}' must be a number or a text in quotes.", key));
  }

  std::string text(const toml::node& node, const std::string& key) const {
    return toText(setting(node, key).value);
  }

  std::vector<std::string> texts(const toml::node& node, const std::string& key) const {
    if (!node.is_array())
      throw InputError(place(node), fmt::format(R"('{}' must be a list such as ["one", "two"].)", key));
    std::vector<std::string> result;
    for (const toml::node& entry : *node.as_array()) result.emplace_back(trim(text(entry, key)));
    return result;
  }

  double number(const toml::node& node, const ParameterSpec& spec) const {
    return std::get<double>(checked(spec, setting(node, spec.key)));
  }

  double time(const toml::node& node, const std::string& key) const {
    return number(node, {.key = key, .minimum = 0, .maximum = Clock::latestTime});
  }

  /// `a.b = 1`, `"a.b" = 1` and `b = 1` under `[a]` all give the key "a.b".
  void flatten(const toml::table& source, Settings& settings) const {
    for (const auto& [name, node] : source) addSetting(std::string(name.str()), node, settings);
  }

  void addSetting(const std::string& key, const toml::node& node, Settings& settings, int parts = 1) const {
    constexpr int mostParts = 32;
    if (parts > mostParts)
      throw InputError(place(node), fmt::format("a key has more than {} parts.", mostParts));
    if (const toml::table* inner = node.as_table()) {
      for (const auto& [name, child] : *inner)
        addSetting(key + "." + std::string(name.str()), child, settings, parts + 1);
    } else if (!settings.emplace(key, setting(node, key)).second) {
      throw InputError(place(node), fmt::format("'{}' is given twice.", key));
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
    for (const auto& [name, node] : source) {
      const std::string key = lowerCase(name.str());
      if (key == "at") {
        result.time = time(node, key);
      } else if (key == "action") {
        result.action = text(node, key);
      } else if (key == "when") {
        result.condition = condition(node);
      } else if (key == "name") {
        result.name = text(node, key);
      } else if (key == "side") {
        result.side = side(node);
      } else if (key == "derived") {
        result.derived = pairs(node, key);
      } else {
        addSetting(std::string(name.str()), node, result.arguments);
      }
    }
    if (result.action.empty()) throw InputError(result.origin, "this event has no 'action'.");
    return result;
  }

  Side side(const toml::node& node) const {
    const std::string word =
        toText(checked({.key = "side", .choices = {"both", "original", "copy"}}, setting(node, "side")));
    if (word == "both") return Side::Both;
    return word == "copy" ? Side::Copy : Side::Original;
  }

  Expectation expectation(const toml::table& source) const {
    Expectation result{.origin = place(source)};
    for (const auto& [key, node] : knownEntries(source, {"measure", "above", "below", "is", "side"})) {
      if (key == "measure") result.measure = text(*node, key);
      if (key == "side") result.isOfCopy = side(*node) == Side::Copy;
      if (key == "above" || key == "below") result.bounds[key] = {number(*node, {.key = key})};
      if (key == "is") result.bounds[key] = setting(*node, key);
    }
    if (result.measure.empty() || result.bounds.empty())
      throw InputError(result.origin, "'expect' needs a 'measure', and 'above', 'below' or 'is'.");
    return result;
  }

  void readWords(const std::string& key, const toml::node& node, LessonStep& step) const {
    if (key == "text") step.text = trim(text(node, key));
    if (key == "picture") step.picture = text(node, key);
    if (key == "choices") step.choices = texts(node, key);
    if (key == "answer")
      step.answer =
          static_cast<std::size_t>(number(node, {.key = key, .minimum = 1, .maximum = 1000, .whole = true}));
    if (key == "explanation") step.explanation = trim(text(node, key));
  }

  LessonStep step(const toml::table& source) const {
    LessonStep result{.origin = place(source)};
    for (const auto& [key, node] :
         knownEntries(source, {"text", "click", "press", "set", "compare", "highlight", "view", "play",
                               "expect", "skip", "events", "picture", "choices", "answer", "explanation"})) {
      readWords(key, *node, result);
      if (key == "click") result.click = event(table(*node, key));
      if (key == "press") result.press = text(*node, key);
      if (key == "set") flatten(table(*node, key), result.set);
      if (key == "compare") flatten(table(*node, key), result.compare);
      if (key == "highlight") result.highlight = text(*node, key);
      if (key == "view") flatten(table(*node, key), result.view);
      if (key == "play") result.play = time(*node, key);
      if (key == "skip") result.skip = time(*node, key);
      if (key == "events") result.events = listOf(*node, key, &ScenarioReader::event);
      if (key == "expect") result.expectations = listOf(*node, key, &ScenarioReader::expectation);
    }
    if (result.text.empty()) throw InputError(result.origin, "this step has no 'text'.");
    return result;
  }

  Keyframe keyframe(const toml::table& source) const {
    Keyframe result;
    flatten(source, result.view);
    for (const auto& [name, node] : source) {
      if (lowerCase(name.str()) != "at") continue;
      result.time = time(node, "at");
      result.view.erase(std::string(name.str()));
    }
    return result;
  }

  Comparison comparison(const toml::table& source) const {
    const Entries entries = knownEntries(source, {"key", "value"});
    if (!entries.contains("key"))
      throw InputError(place(source), "a comparison needs the 'key' of the parameter that differs.");
    Comparison result{text(*entries.at("key"), "key")};
    if (entries.contains("value")) result.fromTheStart = setting(*entries.at("value"), "value");
    return result;
  }

  template <typename Item>
  std::vector<Item> listOf(const toml::node& node, const std::string& key,
                           Item (ScenarioReader::*itemOf)(const toml::table&) const) const {
    const toml::array* list = node.as_array();
    if (list == nullptr && key == "expect") return {(this->*itemOf)(table(node, key))};
    if (list == nullptr)
      throw InputError(place(node), fmt::format("each {} must begin with [[{}]], in double brackets.",
                                                key.substr(0, key.size() - 1), key));
    std::vector<Item> result;
    for (const toml::node& entry : *list) result.push_back((this->*itemOf)(table(entry, key)));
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
  // Word processors and PDF files put these in, and they look like the plain signs.
  for (const auto& [sign, advice] :
       {std::pair{"\u2212", " The line has a typographic minus sign (\u2212). Type a plain - instead."},
        {"\u2013", " The line has a dash (\u2013). Type a plain - instead."},
        {"\u2018", " Use straight quotes."},
        {"\u00A0", " The line has a no-break space. Type a plain space instead."}}) {
    if (line.find(sign) != std::string::npos) return advice;
  }
  return {};
}

}  // namespace

const std::string& Scenario::attach(const std::string& fileName) {
  if (!files.contains(fileName)) files.emplace(fileName, readTextFile(folder / fileName));
  return files.at(fileName);
}

Scenario parseScenario(const std::string& toml, const std::string& origin) {
  // toml++ recurses once for each part of a dotted key, without a limit. No key has more parts than the file
  // has dots.
  constexpr std::size_t usualStack = 16 << 20;
  constexpr std::size_t stackForAPart = 2 << 10;
  const auto dots = static_cast<std::size_t>(std::ranges::count(toml, '.'));
  try {
    Scenario scenario;
    runWithStack(usualStack + dots * stackForAPart,
                 [&] { scenario = ScenarioReader(origin).read(toml::parse(toml)); });
    return scenario;
  } catch (const std::bad_alloc&) {
    throw InputError(origin, "the scenario is too large for this computer's memory.");
  } catch (const toml::parse_error& error) {
    const toml::source_position at = error.source().begin;
    throw InputError(fmt::format("{}:{}:{}", origin, at.line, at.column),
                     fmt::format("not valid TOML. {}.{}", error.description(), syntaxAdvice(toml, at.line)));
  }
}

}  // namespace rotorlab
