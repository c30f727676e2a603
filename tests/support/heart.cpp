#include "tests/support/heart.h"

#include <algorithm>

namespace rotorlab {

RecordedEcg::RecordedEcg(const Experiment& experiment, double until) {
  const auto run = startRun(experiment, testDevice());
  table_ = samplesUntil(*run, until);
  warnings = noticesOf(*run);
}

EcgReading RecordedEcg::reading(double from, double until) const {
  std::vector<EightLeads> samples;
  const std::vector<double>& times = table_.at("time_ms");
  for (auto row = static_cast<std::size_t>(from); row < times.size() && times[row] <= until; ++row) {
    EightLeads& leads = samples.emplace_back();
    for (std::size_t lead = 0; lead < leads.size(); ++lead)
      leads[lead] = table_.at(std::string(leadNames.at(lead < 2 ? lead : lead + 4)) + "_mV")[row];
  }
  return readEcg(samples);
}

std::vector<double> RecordedEcg::wave(const std::string& lead, double from, double until) const {
  const std::vector<double>& all = table_.at(lead + "_mV");
  std::vector<double> values;
  for (auto row = static_cast<std::size_t>(from); row <= static_cast<std::size_t>(until); ++row)
    values.push_back(all.at(row) - all.at(static_cast<std::size_t>(from)));
  return values;
}

double RecordedEcg::tWave(const std::string& lead, const EcgReading::Beat& beat) const {
  const std::vector<double> values = wave(lead, beat.onset, beat.tEnd);
  return *std::max_element(values.begin() + static_cast<std::ptrdiff_t>(beat.end - beat.onset) + 60,
                           values.end(),
                           [](double first, double second) { return std::abs(first) < std::abs(second); });
}

std::vector<double> RecordedEcg::firings(int probe) const {
  const std::vector<double>& potentials = table_.at("Vm_probe" + std::to_string(probe) + "_mV");
  std::vector<double> times;
  for (std::size_t row = 1; row < potentials.size(); ++row) {
    if (potentials[row - 1] < -40 && potentials[row] >= -40) times.push_back(static_cast<double>(row));
  }
  return times;
}

std::vector<double> intervalsOf(const std::vector<double>& times) {
  std::vector<double> intervals;
  for (std::size_t i = 1; i < times.size(); ++i) intervals.push_back(times[i] - times[i - 1]);
  return intervals;
}

std::vector<double> onsetsOf(const EcgReading& reading) {
  std::vector<double> onsets(reading.beats.size());
  std::ranges::transform(reading.beats, onsets.begin(), &EcgReading::Beat::onset);
  return onsets;
}

}  // namespace rotorlab
