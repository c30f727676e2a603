#include "lib/sweep/sweep_table.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "core/simulation/series.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

std::string cellOf(const Sweep::Row& row, const std::string& column) {
  const Sweep::Row entry = row.value(column, Sweep::Row());
  if (entry.is_string()) return csvCell(entry.get<std::string>());
  if (entry.is_array()) return csvCell(join(entry.get<std::vector<std::string>>(), " "));
  return entry.is_number() && std::isfinite(entry.get<double>()) ? fmt::format("{:.12g}", entry.get<double>())
                                                                 : "";
}

/// The values as numbers. Empty if they are not numbers, or have to be evenly spaced and are not.
std::vector<double> numbersOf(const Variation& variation, bool evenly) {
  std::vector<double> numbers;
  for (const Value& value : variation.values) {
    if (!std::holds_alternative<double>(value)) return {};
    numbers.push_back(std::get<double>(value));
    const std::size_t last = numbers.size() - 1;
    if (evenly && last > 1 &&
        std::abs((numbers[last] - numbers[last - 1]) / (numbers[1] - numbers[0]) - 1) > 1e-6)
      return {};
  }
  return numbers;
}

Plot mapOf(const Variation& across, const Variation& up, const std::vector<double>& values,
           const std::string& measure) {
  // Each run fills a block of pixels, so that colours are not interpolated between runs.
  constexpr std::size_t block = 16;
  const std::vector<double> xs = numbersOf(across, true);
  const std::vector<double> ys = numbersOf(up, true);
  const Point half{(xs[1] - xs[0]) / 2, (ys[1] - ys[0]) / 2};
  Raster raster{static_cast<int>(block * xs.size()),
                static_cast<int>(block * ys.size()),
                {},
                {xs[0] - half.x, ys[0] - half.y},
                {xs.back() + half.x, ys.back() + half.y},
                {.label = measure, .minimum = NAN, .maximum = NAN}};
  for (std::size_t y = 0; y < block * ys.size(); ++y) {
    for (std::size_t x = 0; x < block * xs.size(); ++x) {
      const double value = values[x / block * ys.size() + y / block];
      raster.values.push_back(static_cast<float>(value));
      raster.info.minimum = std::fmin(raster.info.minimum, value);
      raster.info.maximum = std::fmax(raster.info.maximum, value);
    }
  }
  if (!(raster.info.maximum > raster.info.minimum))
    raster.info = {.label = measure,
                   .minimum = std::fmin(raster.info.minimum, 0),
                   .maximum = std::fmax(raster.info.maximum, 1)};
  return {.x = {across.key}, .y = {up.key}, .raster = std::move(raster)};
}

}  // namespace

std::string tableOf(const Sweep::Rows& rows) {
  std::vector<std::string> columns;
  for (const auto& [number, row] : rows) {
    for (const auto& entry : row.items()) {
      if (std::ranges::count(columns, entry.key()) == 0) columns.push_back(entry.key());
    }
  }
  // A failed run has only the keys and these, and must not change the order by coming first.
  for (const char* last : {"device", "version", "wall_s", "failure", "warnings", "fingerprint"}) {
    if (std::erase(columns, last) > 0) columns.emplace_back(last);
  }
  std::vector<std::string> cells(columns.size());
  std::ranges::transform(columns, cells.begin(), csvCell);
  std::string csv = join(cells, ",") + "\n";
  for (const auto& entry : rows) {
    std::ranges::transform(columns, cells.begin(),
                           [&](const std::string& column) { return cellOf(entry.second, column); });
    csv += join(cells, ",") + "\n";
  }
  return csv;
}

std::optional<Plot> plotOf(const Sweep& sweep, const Sweep::Rows& rows, const std::string& measure) {
  const std::vector<Variation>& keys = sweep.variations();
  if (keys.size() > 2 || numbersOf(keys[0], false).empty()) return std::nullopt;
  std::vector<double> values(sweep.size(), NAN);
  for (const auto& [number, row] : rows) {
    if (row.contains(measure) && row[measure].is_number()) values[number] = row[measure].get<double>();
  }
  const auto risesEvenly = [](const Variation& key) {
    const std::vector<double> numbers = numbersOf(key, true);
    return numbers.size() > 2 && numbers[1] > numbers[0];
  };
  if (keys.size() == 2 && std::ranges::all_of(keys, risesEvenly))
    return mapOf(keys[0], keys[1], values, measure);

  Plot plot{{keys[0].key}, {measure}};
  const std::size_t curves = keys.size() == 2 ? keys[1].values.size() : 1;
  for (std::size_t curve = 0; curve < curves; ++curve) {
    plot.curves.push_back({keys.size() == 2 ? keys[1].key + " = " + toText(keys[1].values[curve]) : "",
                           numbersOf(keys[0], false),
                           {},
                           static_cast<int>(curve % neutralColour)});
    plot.curves.back().marksPoints = true;
    for (std::size_t at = curve; at < values.size(); at += curves) plot.curves.back().y.push_back(values[at]);
  }
  return plot;
}

}  // namespace rotorlab
