#include "lib/sweep/variation.h"

#include <fmt/format.h>
#include <cmath>

#include "core/support/text.h"

namespace rotorlab {
namespace {
constexpr std::size_t mostRuns = 100'000;
}  // namespace

Variation parseVariation(const std::string& text) {
  const std::size_t equals = std::min(text.find('='), text.size());
  Variation variation{std::string(trim(text.substr(0, equals)))};
  const std::string given = text.substr(std::min(equals + 1, text.size()));
  const std::vector<std::string> range = split(given, ':');
  if (variation.key.empty() || trim(given).empty() || (range.size() != 1 && range.size() != 3))
    throw InputError("--vary", fmt::format("cannot read '{}'. Write KEY=FROM:TO:STEP or KEY=A,B,C.", text));
  if (range.size() == 1) {
    for (const std::string& word : split(given, ',')) {
      const std::optional<double> number = parseNumber(word);
      variation.values.push_back(number ? Value(*number) : Value(std::string(trim(word))));
    }
    return variation;
  }
  const auto part = [&](std::size_t index) {
    return std::get<double>(checked({.key = variation.key}, {range[index], "--vary"}));
  };
  const double steps = std::floor((part(1) - part(0)) / part(2) + 1e-9);
  if (std::isnan(steps) || steps < 0 || steps >= mostRuns)
    throw InputError(
        "--vary",
        fmt::format("in '{}', the step has to lead from the first value to the last in fewer than {} steps.",
                    text, mostRuns));
  // Round, so that three steps of 0.1 make exactly 0.3.
  for (int step = 0; step <= steps; ++step)
    variation.values.emplace_back(parseNumber(fmt::format("{:.12g}", part(0) + step * part(2))).value_or(0));
  return variation;
}

std::vector<Settings> combinationsOf(const std::vector<Variation>& variations) {
  std::vector<Settings> combinations(1);
  for (const Variation& variation : variations) {
    if (combinations[0].contains(variation.key))
      throw InputError("--vary", fmt::format("{} is varied twice.", variation.key));
    if (combinations.size() * variation.values.size() > mostRuns)
      throw InputError("--vary", fmt::format("these make more than {} runs.", mostRuns));
    std::vector<Settings> longer;
    for (Settings settings : combinations) {
      for (const Value& value : variation.values) {
        settings[variation.key] = {value, "--vary"};
        longer.push_back(settings);
      }
    }
    combinations = std::move(longer);
  }
  return combinations;
}

}  // namespace rotorlab
