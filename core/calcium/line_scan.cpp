#include "core/calcium/line_scan.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/geometry/vectors.h"
#include "core/simulation/record_table.h"

namespace rotorlab {
namespace {

auto scanPointTable() {
  return recordTable("scan/points", {"x_um", "y_um", "z_um"},
                     [](auto& row) { return std::tie(row.x, row.y, row.z); });
}

}  // namespace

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

void LineScan::add(double time, const std::vector<double>& calcium, const std::vector<double>& brightness) {
  constexpr std::ptrdiff_t dropped = 5'000;
  if (std::ssize(times_) == mostRows) {
    hasDropped_ = true;
    times_.erase(times_.begin(), times_.begin() + dropped);
    for (std::vector<float>* values : {&calcium_, &brightness_})
      values->erase(values->begin(), values->begin() + std::ssize(*values) / mostRows * dropped);
  }
  times_.push_back(time);
  calcium_.insert(calcium_.end(), calcium.begin(), calcium.end());
  brightness_.insert(brightness_.end(), brightness.begin(), brightness.end());
}

Plot LineScan::plot(double span) const {
  constexpr std::size_t mostColumns = 500;
  Plot plot{.x = {"Time (ms)"}, .y = {"Along the line (µm)"}};
  if (times_.empty()) return plot;
  const bool hasDye = !brightness_.empty();
  const std::vector<float>& values = hasDye ? brightness_ : calcium_;
  const double from = std::max(times_.front(), times_.back() - span);
  Raster raster{.width = mostColumns,
                .height = static_cast<int>(points_.size()),
                .values = std::vector(mostColumns * points_.size(), std::nanf("")),
                .low = {from, 0},
                .high = {from + span, length()},
                .info = {.label = hasDye ? "F/F0" : "Free Ca",
                         .unit = hasDye ? "" : "µM",
                         .minimum = HUGE_VAL,
                         .maximum = 0}};
  for (std::size_t column = 0; column < mostColumns; ++column) {
    const auto row = static_cast<std::size_t>(
        std::ranges::lower_bound(times_, from + span * static_cast<double>(column) / mostColumns) -
        times_.begin());
    for (std::size_t point = 0; row < times_.size() && point < points_.size(); ++point) {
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
}

}  // namespace rotorlab
