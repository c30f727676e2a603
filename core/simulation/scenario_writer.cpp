// Written by hand because toml++ prints 0.1 with 17 digits and sorts the keys.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/simulation/scenario.h"
#include "core/support/base64.h"
#include "core/support/text.h"
#include "core/support/version.h"

namespace rotorlab {
namespace {

std::string quoted(const std::string& text, bool keepLines = false) {
  std::string result = keepLines ? "\"\"\"\n" : "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') {
      result += {'\\', c};
    } else if ((c >= 0 && c < ' ' && (!keepLines || c != '\n')) || c == '\x7F') {
      result += fmt::format("\\u{:04X}", static_cast<int>(c));
    } else {
      result += c;
    }
  }
  return result + std::string(keepLines ? 3 : 1, '"');
}

std::string literal(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value))
    return quoted(*text, text->find('\n') != std::string::npos);
  const double number = std::get<double>(value);
  // TOML would read these as integers. A large number would then overflow, and -0 would lose its sign.
  if (std::abs(number) >= 1e15 || (number == 0 && std::signbit(number)))
    return fmt::format("{:.17e}", number);
  return formatExact(number);
}

/// A dotted key needs quotes if it has odd characters or extends a key that holds a value.
std::string keyText(const std::string& key, const Settings& siblings) {
  std::string path;
  for (const std::string& part : split(key, '.')) {
    const auto plain = [](unsigned char c) {
      return c < 128 && (std::isalnum(c) != 0 || c == '_' || c == '-');
    };
    if (part.empty() || !std::ranges::all_of(part, plain) || siblings.contains(path)) return quoted(key);
    path += (path.empty() ? "" : ".") + part;
  }
  return key;
}

std::string assignments(const Settings& settings) {
  std::string text;
  for (const auto& [key, setting] : settings) {
    text += fmt::format("{} = {}\n", keyText(key, settings), literal(setting.value));
  }
  return text;
}

/// The line `name = [["key", value], ...]`. Pairs do not look like the assignments that they repeat, so a
/// script that searches for "key = value" finds or changes only the real one.
std::string pairsUnlessEmpty(const char* name, const Settings& settings, bool onePerLine = true) {
  std::vector<std::string> pairs;
  for (const auto& [key, setting] : settings)
    pairs.push_back(fmt::format("[{}, {}]", quoted(key), literal(setting.value)));
  if (pairs.empty()) return {};
  if (!onePerLine) return fmt::format("{} = [{}]\n", name, join(pairs, ", "));
  return fmt::format("{} = [\n  {},\n]\n", name, join(pairs, ",\n  "));
}

std::string actionText(const Event& event) {
  Settings derived = event.derived;
  std::erase_if(derived, [&](const auto& entry) { return !event.isDerived(entry.first); });
  return fmt::format("action = {}\n", quoted(event.action)) + assignments(event.arguments) +
         pairsUnlessEmpty("derived", derived, false);
}

std::string asSavedText(const Scenario& scenario) {
  SavedParameters saved = scenario.asSaved;
  // A key that the user has chosen since must not be read back as derived, even if its value is the same.
  for (const auto& entry : scenario.parameters) saved.chosen.insert(saved.derived.extract(entry.first));
  if (saved.derived.empty()) return {};
  return "\n# The parameters as Rotorlab saved them, from which it sees what you have edited. Make changes "
         "under\n"
         "# [parameters], not here. Derived values then follow.\n[as_saved]\n" +
         pairsUnlessEmpty("chosen", saved.chosen) + pairsUnlessEmpty("derived", saved.derived) +
         pairsUnlessEmpty("file_checksums", saved.fileChecksums);
}

std::string eventText(const Event& event, const char* heading = "[[events]]", bool namesTimeZero = true) {
  std::string text = fmt::format("\n{}\n", heading);
  if (namesTimeZero || event.time != 0) text += fmt::format("at = {}\n", literal(event.time));
  if (const auto& when = event.condition) {
    text += fmt::format("when = {{ column = {}, {} = {} }}\n", quoted(when->column),
                        when->rising ? "rises_through" : "falls_through", literal(when->level));
  }
  if (!event.name.empty()) text += fmt::format("name = {}\n", quoted(event.name));
  if (event.side != Side::Both)
    text += fmt::format("side = \"{}\"\n", event.side == Side::Copy ? "copy" : "original");
  return text + actionText(event);
}

std::string lineUnlessEmpty(const char* key, const std::string& text) {
  return text.empty() ? "" : fmt::format("{} = {}\n", key, literal(text));
}

std::string tableUnlessEmpty(const char* heading, const Settings& settings) {
  return settings.empty() ? "" : fmt::format("\n[{}]\n{}", heading, assignments(settings));
}

std::string listUnlessEmpty(const char* key, std::vector<std::string> texts) {
  for (std::string& text : texts) text = literal(text);
  return texts.empty() ? "" : fmt::format("{} = [{}]\n", key, join(texts, ", "));
}

std::string stepText(const LessonStep& step) {
  std::string text = "\n[[steps]]\n" + lineUnlessEmpty("text", step.text) +
                     lineUnlessEmpty("picture", step.picture) + listUnlessEmpty("choices", step.choices);
  if (step.isQuestion()) text += fmt::format("answer = {}\n", step.answer);
  text += lineUnlessEmpty("explanation", step.explanation) + lineUnlessEmpty("press", step.press) +
          lineUnlessEmpty("highlight", step.highlight);
  if (step.skip > 0) text += fmt::format("skip = {}\n", literal(step.skip));
  text += fmt::format("play = {}\n", literal(step.play));
  if (step.click) text += eventText(*step.click, "[steps.click]", false);
  for (const Event& event : step.events) text += eventText(event, "[[steps.events]]");
  text += tableUnlessEmpty("steps.set", step.set) + tableUnlessEmpty("steps.compare", step.compare) +
          tableUnlessEmpty("steps.view", step.view);
  for (const Expectation& promise : step.expectations) {
    text += "\n[[steps.expect]]\n" + lineUnlessEmpty("measure", promise.measure) +
            lineUnlessEmpty("side", promise.isOfCopy ? "copy" : "") + assignments(promise.bounds);
  }
  return text;
}

}  // namespace

std::string formatScenario(const Scenario& scenario) {
  std::string text =
      fmt::format("format = {}\nsimulation = {}\n", scenarioFormat, quoted(scenario.simulation));
  text += lineUnlessEmpty("title", scenario.title) + lineUnlessEmpty("summary", scenario.summary) +
          lineUnlessEmpty("description", scenario.description) +
          lineUnlessEmpty("equations", scenario.equations) + lineUnlessEmpty("paper", scenario.paper) +
          lineUnlessEmpty("keywords", scenario.keywords) + listUnlessEmpty("controls", scenario.controls);
  text += fmt::format("until = {}\nsaved_by = \"Rotorlab {}\"\n", literal(scenario.until), programVersion());
  if (!scenario.recordedOn.empty()) text += fmt::format("recorded_on = {}\n", quoted(scenario.recordedOn));
  Settings everyValue = scenario.parameters;
  everyValue.insert(scenario.asSaved.derived.begin(), scenario.asSaved.derived.end());
  text += "\n[parameters]\n" + assignments(everyValue);
  text += tableUnlessEmpty("view", scenario.view);
  if (const auto& comparison = scenario.comparison) {
    text += "\n[comparison]\n" + lineUnlessEmpty("key", comparison->key);
    if (comparison->fromTheStart) text += assignments({{"value", *comparison->fromTheStart}});
  }
  for (const Keyframe& keyframe : scenario.keyframes)
    text += fmt::format("\n[[keyframes]]\nat = {}\n{}", literal(keyframe.time), assignments(keyframe.view));
  for (const LessonStep& step : scenario.steps) text += stepText(step);
  for (const Event& event : scenario.events) text += eventText(event);
  text += asSavedText(scenario);
  if (!scenario.files.empty()) text += "\n[files]\n";
  for (const auto& [name, content] : scenario.files) {
    text += fmt::format("{} = {}\n", quoted(name), quoted(content, true));
  }
  if (!scenario.data.empty()) text += "\n[data]\n";
  for (const auto& [name, bytes] : scenario.data)
    text += fmt::format("{} = '''\n{}'''\n", quoted(name), toBase64(*bytes));
  return text;
}

}  // namespace rotorlab
