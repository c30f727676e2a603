#include "core/calcium/scan/line_scan.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/geometry/vectors.h"
#include "core/simulation/record_table.h"

namespace rotorlab {
namespace {

auto scanPointTable() {
  return recordTable("scan/points", {"x_um", "y_um", "z_um"},
                     [](auto& row) { return std::tie(row.x, row.y, row.z); });
}

/// The distance between the two places on either side of a peak at which the values fall to a level. It is
/// NaN if they end, or leave the cytosol, before that.
template <typename ValueAt, typename PlaceOf>
double spanAbove(double level, std::size_t peak, std::size_t count, ValueAt valueAt, PlaceOf placeOf) {
  const auto edge = [&](std::ptrdiff_t way) -> double {
    for (std::size_t inner = peak, outer = peak + way; outer < count; inner = outer, outer += way) {
      if (valueAt(outer) > level) continue;
      return std::lerp(placeOf(inner), placeOf(outer),
                       (valueAt(inner) - level) / (valueAt(inner) - valueAt(outer)));
    }
    return NAN;
  };
  return edge(1) - edge(-1);
}

std::size_t rowNearest(const std::vector<double>& times, double time) {
  const auto after = std::min(std::ranges::lower_bound(times, time), times.end() - 1);
  const bool isBeforeNearer = after != times.begin() && time - after[-1] < *after - time;
  return static_cast<std::size_t>(after - times.begin()) - (isBeforeNearer ? 1 : 0);
}

}  // namespace

std::vector<OutputSpec> lineScanOutputs() {
  return {PlotOutput{"Line scan", "The dye's fluorescence along the white line, over its resting value.",
                     PlotOutput::Form::Raster},
          PlotOutput{"Spark", "The brightest spot of the line scan.", PlotOutput::Form::Text, 4, true}};
}

void LineScan::place(Point from, Point to, double spacing) {
  constexpr double mostIntervals = 256;
  const double intervals =
      std::clamp(std::round(glm::distance(vectorOf(from), vectorOf(to)) / spacing), 1.0, mostIntervals);
  *this = {};
  for (int i = 0; i <= intervals; ++i)
    points_.push_back(pointOf(glm::mix(vectorOf(from), vectorOf(to), i / intervals)));
}

double LineScan::length() const {
  return glm::distance(vectorOf(points_.front()), vectorOf(points_.back()));
}

void LineScan::add(double time, const std::vector<double>& calcium, const std::vector<double>& brightness,
                   std::vector<std::string>& notices) {
  constexpr std::ptrdiff_t dropped = 5'000;
  if (std::ssize(times_) == mostRows) {
    if (!std::exchange(hasDropped_, true))
      notices.push_back(
          fmt::format("The line scan keeps at most {} rows, so from {} ms on its files lack the "
                      "earliest ones. Lower solver.ticks_per_ms to make it reach further back.",
                      mostRows, time));
    times_.erase(times_.begin(), times_.begin() + dropped);
    for (std::vector<float>* values : {&calcium_, &brightness_})
      values->erase(values->begin(), values->begin() + std::ssize(*values) / mostRows * dropped);
    findBrightestFrom(0);
  }
  times_.push_back(time);
  calcium_.insert(calcium_.end(), calcium.begin(), calcium.end());
  brightness_.insert(brightness_.end(), brightness.begin(), brightness.end());
  findBrightestFrom(brightness_.size() - brightness.size());
}

void LineScan::findBrightestFrom(std::size_t first) {
  if (first == 0) brightest_ = 0;
  for (std::size_t index = first; index < brightness_.size(); ++index) {
    if (brightness_[index] > std::fmax(brightness_[brightest_], 0.0F)) brightest_ = index;
  }
}

Plot LineScan::picture(double span) const {
  constexpr std::size_t mostColumns = 500;
  Plot plot{.x = {"Time (ms)"}, .y = {"Along the line (µm)"}};
  if (times_.empty()) return plot;
  const bool hasDye = !brightness_.empty();
  const std::vector<float>& values = hasDye ? brightness_ : calcium_;
  const double from = std::max(times_.front(), times_.back() - span);
  const double to = std::max(times_.back(), from + span / mostColumns);
  Raster raster{.width = mostColumns,
                .height = static_cast<int>(points_.size()),
                .values = std::vector(mostColumns * points_.size(), std::nanf("")),
                .low = {from, 0},
                .high = {to, length()},
                .info = {.label = hasDye ? "F/F0" : "Free Ca",
                         .unit = hasDye ? "" : "µM",
                         .minimum = HUGE_VAL,
                         .maximum = 0},
                .followsTime = true};
  for (std::size_t column = 0; column < mostColumns; ++column) {
    const std::size_t row =
        rowNearest(times_, std::lerp(from, to, (static_cast<double>(column) + 0.5) / mostColumns));
    for (std::size_t point = 0; point < points_.size(); ++point) {
      const float value = raster.values[point * mostColumns + column] = values[row * points_.size() + point];
      raster.info.minimum = std::fmin(raster.info.minimum, value);
      raster.info.maximum = std::fmax(raster.info.maximum, value);
    }
  }
  raster.info.minimum = std::min(raster.info.minimum, raster.info.maximum);
  raster.info.maximum = std::max({raster.info.maximum, 1.5 * raster.info.minimum, 1e-3});
  plot.raster = std::move(raster);
  return plot;
}

DataTable LineScan::tableOf(const std::string& name, const std::vector<float>& values,
                            const std::vector<bool>& isInside) const {
  DataTable table{name, {{"time_ms"}}, Series()};
  for (std::size_t point = 0; point < points_.size(); ++point) {
    if (!isInside[point]) continue;
    table.columns.push_back({fmt::format(
        "at_{:.5g}_um", length() * static_cast<double>(point) / static_cast<double>(points_.size() - 1))});
  }
  table.rows = Series(table.columns.size());
  for (std::size_t scan = 0; scan < values.size() / points_.size(); ++scan) {
    std::vector<double> row = {times_[scan]};
    for (std::size_t point = 0; point < points_.size(); ++point) {
      if (isInside[point]) row.push_back(values[scan * points_.size() + point]);
    }
    table.rows.addRow(row);
  }
  return table;
}

std::vector<DataTable> LineScan::tables(const std::vector<bool>& isInside) const {
  // Without a dye the file is there all the same, so that a sweep over the dye gives the same files.
  const std::vector<float> dark(brightness_.empty() ? calcium_.size() : 0, std::nanf(""));
  return {tableOf("linescan_Ca_uM", calcium_, isInside),
          tableOf("linescan_F_over_F0", brightness_.empty() ? dark : brightness_, isInside)};
}

LineScan::SparkShape LineScan::brightestSpot() const {
  // A smaller rise is the drift of the resting level.
  constexpr double leastPeak = 1.05;
  if (brightness_.empty() || !(brightness_[brightest_] > leastPeak)) return {};
  const float peak = brightness_[brightest_];
  const std::size_t count = points_.size();
  const std::size_t row = brightest_ / count;
  const std::size_t point = brightest_ % count;
  const double half = (1 + peak) / 2;
  const double spacing = length() / static_cast<double>(count - 1);
  return {
      peak,
      spanAbove(
          half, point, count, [&](std::size_t at) -> double { return brightness_[row * count + at]; },
          [&](std::size_t at) { return static_cast<double>(at) * spacing; }),
      spanAbove(
          half, row, times_.size(), [&](std::size_t at) -> double { return brightness_[at * count + point]; },
          [&](std::size_t at) { return times_[at]; })};
}

Results LineScan::sparkResults() const {
  const SparkShape spark = brightestSpot();
  return {{"spark_peak_F_over_F0", spark.peak},
          {"spark_amplitude", spark.peak - 1},
          {"spark_width_um", spark.width},
          {"spark_duration_ms", spark.duration}};
}

std::string LineScan::sparkText() const {
  const SparkShape spark = brightestSpot();
  if (std::isnan(spark.width)) return {};
  return fmt::format("Peak F/F0: {:.2f}\nWidth at half height: {:.2f} µm\nDuration at half height: {}",
                     spark.peak, spark.width,
                     std::isnan(spark.duration) ? "not over" : fmt::format("{:.1f} ms", spark.duration));
}

void LineScan::save(Snapshot& snapshot) const {
  scanPointTable().put(snapshot, points_);
  snapshot.put("scan/times", times_, {.unit = "ms"});
  snapshot.put("scan/calcium", calcium_, {.unit = "µM", .shape = {times_.size(), points_.size()}});
  snapshot.put("scan/brightness", brightness_,
               {.unit = "F/F0", .shape = {brightness_.size() / points_.size(), points_.size()}});
}

void LineScan::upgrade(Snapshot& snapshot) {
  scanPointTable().upgradeNumbers(snapshot);
}

void LineScan::restore(const Snapshot& snapshot) {
  points_ = scanPointTable().get<Point>(snapshot);
  times_ = snapshot.get<double>("scan/times");
  calcium_ = snapshot.get<float>("scan/calcium");
  brightness_ = snapshot.get<float>("scan/brightness");
  findBrightestFrom(0);
}

}  // namespace rotorlab
