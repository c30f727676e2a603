#include "core/cardiac/bench/biomarkers.h"

#include "core/simulation/field_data.h"
#include "core/simulation/record_table.h"

#include <fmt/core.h>
#include <algorithm>

namespace rotorlab {

namespace {

using Trace = std::span<const Biomarkers::Sample>;
using Quantity = double Biomarkers::Sample::*;

constexpr double firesAbove = -20;
constexpr std::array repolarisedPercents = {30, 40, 50, 60, 70, 80, 90};
constexpr std::array decayedPercents = {50, 90};

auto traceTable() {
  return recordTable("beats/trace", {"time_ms", "Vm_mV", "slope_mV_per_ms", "calcium"},
                     [](auto& one) { return std::tie(one.time, one.potential, one.slope, one.calcium); });
}

/// When a quantity first falls through a level, or NaN.
double timeOfFall(Trace trace, Quantity quantity, double level) {
  for (std::size_t index = 1; index < trace.size(); ++index) {
    const double before = trace[index - 1].*quantity;
    const double after = trace[index].*quantity;
    if (before > level && after <= level)
      return std::lerp(trace[index - 1].time, trace[index].time, (before - level) / (before - after));
  }
  return NAN;
}

/// The times of the minima after which the potential rises by at least 2 mV and then turns down again.
std::vector<double> humpsIn(Trace trace) {
  constexpr double leastRise = 2;
  constexpr double leastFall = 1;
  std::vector<double> humps;
  Biomarkers::Sample low = trace.front();
  double high = low.potential;
  for (const Biomarkers::Sample& sample : trace) {
    const bool isHump = high - low.potential >= leastRise && sample.potential < high - leastFall;
    if (isHump) humps.push_back(low.time);
    if (isHump || sample.potential < low.potential) {
      low = sample;
      high = sample.potential;
    }
    high = std::max(high, sample.potential);
  }
  return humps;
}

}  // namespace

Biomarkers::Biomarkers(std::optional<std::string> calciumUnit)
    : columns_{{"beat"}, {"start_ms"}, {"rest_mV"}, {"peak_mV"}, {"upstroke_mV_per_ms"}} {
  for (const int percent : repolarisedPercents) columns_.push_back({fmt::format("apd{}_ms", percent)});
  columns_.insert(columns_.end(), {{"early_afterdepolarisations"}, {"delayed_afterdepolarisations"}});
  if (calciumUnit) {
    for (const char* name : {"calcium_rest", "calcium_peak"})
      columns_.push_back({columnKeyOf({name, "", *calciumUnit})});
    for (const int percent : decayedPercents)
      columns_.push_back({fmt::format("calcium_duration{}_ms", percent)});
  }
  beats_ = Series(columns_.size());
}

void Biomarkers::add(const Sample& sample) {
  constexpr double latency = 50;  // ms
  const bool fires =
      !trace_.empty() && trace_.back().potential < firesAbove && sample.potential >= firesAbove;
  if (fires && lowest_ < repolarisedBelow && (!hasBegun_ || sample.time > trace_.front().time + latency)) {
    beginBeat();
    rest_ = lowest_;
  }
  lowest_ = sample.potential >= firesAbove ? HUGE_VAL : std::min(lowest_, sample.potential);
  if (!hasBegun_) trace_.clear();
  trace_.push_back(sample);
}

void Biomarkers::beginBeat() {
  if (std::exchange(hasBegun_, true) && trace_.size() > 1) beats_.addRow(rowOfTrace());
  trace_ = {trace_.back()};
  rest_ = trace_.back().potential;
}

std::vector<double> Biomarkers::rowOfTrace() const {
  // The dome of an epicardial cell also rises again, but soon after the upstroke.
  constexpr double latestNotch = 100;
  const Trace trace = trace_;
  const auto peak = std::ranges::max_element(trace, {}, &Sample::potential);
  const auto steepest = std::ranges::max_element(trace.begin(), peak + 1, {}, &Sample::slope);
  const bool hasFired = peak->potential > firesAbove && rest_ <= repolarisedBelow;
  std::vector<double> row = {static_cast<double>(beats_.rowCount() + 1), trace.front().time, rest_,
                             peak->potential, steepest->slope};
  double end = NAN;
  for (const int percent : repolarisedPercents) {
    end = hasFired ? timeOfFall({peak, trace.end()}, &Sample::potential,
                                std::lerp(peak->potential, rest_, percent / 100.0))
                   : NAN;
    row.push_back(end - steepest->time);
  }
  const std::vector<double> humps = hasFired ? humpsIn({steepest, trace.end()}) : std::vector<double>();
  row.push_back(static_cast<double>(std::ranges::count_if(
      humps, [&](double time) { return time > steepest->time + latestNotch && !(time >= end); })));
  row.push_back(static_cast<double>(std::ranges::count_if(humps, [&](double time) { return time >= end; })));
  if (row.size() == columns_.size()) return row;
  const auto most = std::ranges::max_element(trace, {}, &Sample::calcium);
  row.insert(row.end(), {trace.front().calcium, most->calcium});
  for (const int percent : decayedPercents)
    row.push_back(timeOfFall({most, trace.end()}, &Sample::calcium,
                             std::lerp(most->calcium, trace.front().calcium, percent / 100.0)) -
                  steepest->time);
  return row;
}

DataTable Biomarkers::table() const {
  DataTable all{"beats", columns_, beats_};
  if (hasBegun_ && trace_.size() > 1) all.rows.addRow(rowOfTrace());
  return all;
}

Results Biomarkers::results() const {
  const Series rows = table().rows;
  const auto apd90 =
      static_cast<std::size_t>(std::ranges::find(columns_, "apd90_ms", &ColumnInfo::key) - columns_.begin());
  // The last beat may only have been cut short by the end of the run.
  std::size_t count = rows.rowCount();
  if (count > 1 && std::isnan(rows.last(apd90))) --count;
  Results results;
  for (std::size_t column = 0; column < columns_.size(); ++column)
    results.emplace_back(columns_[column].key, count == 0 ? NAN : rows.at(count - 1, column));
  const auto beatsAbove = [&](const char* key, double level) {
    const auto column =
        static_cast<std::size_t>(std::ranges::find(columns_, key, &ColumnInfo::key) - columns_.begin());
    double beats = 0;
    for (std::size_t row = 0; row < rows.rowCount(); ++row) beats += rows.at(row, column) > level ? 1 : 0;
    return beats;
  };
  results.emplace_back("unrepolarised_beats", beatsAbove("rest_mV", repolarisedBelow));
  results.emplace_back("beats_with_early_afterdepolarisations", beatsAbove("early_afterdepolarisations", 0));
  return results;
}

void Biomarkers::save(Snapshot& snapshot) const {
  std::vector<double> values(beats_.rowCount() * columns_.size());
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = beats_.at(0, at);
  snapshot.put("beats/table", values, {.shape = {beats_.rowCount(), columns_.size()}});
  traceTable().put(snapshot, trace_);
  snapshot.put("beats/present", std::vector{hasBegun_ ? 1.0 : 0.0, lowest_, rest_},
               {.columns = {"has_begun", "lowest_mV", "rest_mV"}});
}

void Biomarkers::restore(const Snapshot& snapshot) {
  beats_ = Series(columns_.size());
  const std::vector<double> values = snapshot.get<double>("beats/table");
  for (std::span<const double> rest = values; rest.size() >= columns_.size();
       rest = rest.subspan(columns_.size()))
    beats_.addRow({rest.begin(), rest.first(columns_.size()).end()});
  trace_ = traceTable().get<Sample>(snapshot);
  const std::vector<double> present = snapshot.get<double>("beats/present");
  hasBegun_ = present.at(0) != 0;
  lowest_ = present.at(1);
  rest_ = present.at(2);
}

}  // namespace rotorlab
