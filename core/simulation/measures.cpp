#include "core/simulation/measures.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/support/text.h"

namespace rotorlab {

namespace {

/// From the first deflection to where the tangent to the steepest part of the T wave's return meets 0. NaN if
/// the beat has not ended, or another follows it.
double qtOfOneBeat(const std::vector<double>& times, const std::vector<double>& values) {
  constexpr double longestQrs = 120;  // ms
  const auto size = [](double value) { return std::abs(value); };
  const double largest = size(std::ranges::max(values, {}, size));
  const auto timeAt = [&](auto sample) { return times[static_cast<std::size_t>(sample - values.begin())]; };
  const auto onset = std::ranges::find_if(values, [&](double value) { return size(value) > 0.02 * largest; });
  if (onset == values.end()) return NAN;
  const auto afterQrs =
      values.begin() + (std::ranges::lower_bound(times, timeAt(onset) + longestQrs) - times.begin());
  const auto peak = std::ranges::max_element(afterQrs, values.end(), {}, size);
  if (peak == values.end() || size(values.back()) > 0.1 * size(*peak)) return NAN;
  const auto largestStep = [&](auto first, auto last) {
    double step = 0;
    for (; first + 1 < last; ++first) step = std::max(step, size(first[1] - first[0]));
    return step;
  };
  // Only a QRS complex is so steep.
  if (largestStep(afterQrs, values.end()) > 0.3 * largestStep(values.begin(), afterQrs)) return NAN;
  double steepest = 0;
  double end = NAN;
  for (auto sample = peak; sample + 1 != values.end() && *sample * *peak > 0; ++sample) {
    const double slope = (sample[1] - sample[0]) / (timeAt(sample + 1) - timeAt(sample));
    if (slope * *peak >= 0 || size(slope) <= steepest) continue;
    steepest = size(slope);
    end = timeAt(sample) - *sample / slope;
  }
  return end - timeAt(onset);
}

}  // namespace

Value measureOf(const std::string& name, const std::vector<ColumnInfo>& columns, const Series& samples,
                const Statistics& statistics, const std::string& origin) {
  std::vector<std::string> known;
  for (const auto& [key, value] : statistics.results) {
    if (lowerCase(key) == lowerCase(name)) return value;
    known.push_back(key);
  }
  const std::size_t colon = name.find(':');
  const std::string how = colon == std::string::npos
                              ? "last"
                              : toText(checked({.key = "The word before ':'",
                                                .choices = {"min", "max", "mean", "last", "argmax", "qt"}},
                                               {name.substr(0, colon), origin}));
  const std::string key = name.substr(colon + 1);
  auto column =
      std::ranges::find(columns, lowerCase(key), [](const ColumnInfo& info) { return lowerCase(info.key); });
  const auto hasAlias = [&](const ColumnInfo& info) {
    return !key.empty() && lowerCase(info.alias) == lowerCase(key);
  };
  if (column == columns.end() && std::ranges::count_if(columns, hasAlias) == 1)
    column = std::ranges::find_if(columns, hasAlias);
  if (column == columns.end()) {
    for (const ColumnInfo& info : columns) known.push_back(info.key);
    const char* hint =
        key.starts_with("median")
            ? " A median is there only while its map is measured: set measure.maps or measure.spectrum to on."
            : "";
    throw InputError(origin, fmt::format("unknown measure '{}'.{} {}", key, hint, suggestion(key, known)));
  }

  std::vector<double> values;
  std::vector<double> times;
  for (std::size_t row = 0; row < samples.rowCount(); ++row) {
    const double value = samples.at(row, static_cast<std::size_t>(column - columns.begin()));
    if (std::isnan(value)) continue;
    values.push_back(value);
    times.push_back(samples.at(row, 0));
  }
  if (values.empty()) return std::nan("");
  if (how == "qt") return qtOfOneBeat(times, values);
  if (how == "min") return std::ranges::min(values);
  if (how == "max") return std::ranges::max(values);
  if (how == "mean") return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  return how == "last" ? values.back()
                       : times[static_cast<std::size_t>(std::ranges::max_element(values) - values.begin())];
}

}  // namespace rotorlab
