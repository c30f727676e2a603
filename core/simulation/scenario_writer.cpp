// Written by hand because toml++ prints 0.1 with 17 digits and sorts the keys.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/simulation/scenario.h"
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
  // TOML would read these as integers, which are too small for the one and drop the other's sign.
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

std::string eventText(const Event& event) {
  std::string text = fmt::format("\n[[events]]\nat = {}\n", literal(event.time));
  if (const auto& when = event.condition) {
    text += fmt::format("when = {{ column = {}, {} = {} }}\n", quoted(when->column),
                        when->rising ? "rises_through" : "falls_through", literal(when->level));
  }
  return text + fmt::format("action = {}\n", quoted(event.action)) + assignments(event.arguments);
}

}  // namespace

std::string formatScenario(const Scenario& scenario) {
  std::string text =
      fmt::format("format = {}\nsimulation = {}\n", scenarioFormat, quoted(scenario.simulation));
  if (!scenario.title.empty()) text += fmt::format("title = {}\n", literal(scenario.title));
  if (!scenario.description.empty()) text += fmt::format("description = {}\n", literal(scenario.description));
  text += fmt::format("until = {}\nsaved_by = \"Rotorlab {}\"\n", literal(scenario.until), programVersion());
  if (!scenario.recordedOn.empty()) text += fmt::format("recorded_on = {}\n", quoted(scenario.recordedOn));
  text += "\n[parameters]\n" + assignments(scenario.parameters);
  if (!scenario.view.empty()) text += "\n[view]\n" + assignments(scenario.view);
  for (const Event& event : scenario.events) text += eventText(event);
  if (!scenario.files.empty()) text += "\n[files]\n";
  for (const auto& [name, content] : scenario.files) {
    text += fmt::format("{} = {}\n", quoted(name), quoted(content, true));
  }
  return text;
}

}  // namespace rotorlab
