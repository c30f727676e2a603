#include "app/cli/bench/accuracy.h"

#include <fmt/core.h>
#include <cmath>

#include "app/cli/common/console_progress.h"
#include "core/support/text.h"

namespace rotorlab {

CandidateRun::CandidateRun(Scenario scenario, const std::string& precision,
                           const std::shared_ptr<Device>& device)
    : device_(nameOf(device)) {
  changeScenario(scenario, {{"solver.precision", {precision}}});
  run_ = startRun(prepare(scenario), device);
}

void CandidateRun::compareAt(Tick tick, std::span<const float> reference) {
  run_->advanceTo(tick);
  run_->takeSamples();
  const std::shared_ptr<const Field> field = fieldOf(*run_, 0).values;
  const std::span<const float> values = field->values();
  Sums sums = sums_.empty() ? Sums() : sums_.back();
  sums.time = run_->clock().timeAt(tick);
  for (std::size_t node = 0; node < reference.size(); ++node) {
    if (std::isnan(reference[node])) continue;
    sums.squaredError += std::pow(static_cast<double>(values[node]) - reference[node], 2);
    sums.squaredReference += std::pow(reference[node], 2);
  }
  sums_.push_back(sums);
}

double CandidateRun::errorUntil(double time) const {
  const Sums& sums = *std::prev(std::ranges::upper_bound(sums_, time, {}, &Sums::time));
  return 100 * std::sqrt(sums.squaredError / sums.squaredReference);
}

Json CandidateRun::row() {
  Json row = rowOf(device_, *run_);
  row["rrms_percent"] = errorUntil(HUGE_VAL);
  return row;
}

Json rowOf(const std::string& device, Run& run) {
  const Statistics statistics = run.simulation().statistics();
  Json row = {{"device", device}, {"method", statistics.method}};
  row.update(resultsOf(statistics));
  return row;
}

Json compareRuns(const Experiment& reference, const std::shared_ptr<Device>& device,
                 std::vector<CandidateRun>& candidates) {
  BatchRun leader(reference, device, consoleProgress({}));
  leader.dropSamples();
  for (Tick tick = 0; tick <= leader.end() && (tick == 0 || !leader.run().isOver());
       tick += leader.run().clock().ticksPerUnit) {
    leader.advanceTo(tick);
    const std::shared_ptr<const Field> field = fieldOf(leader.run(), 0).values;
    for (CandidateRun& candidate : candidates) candidate.compareAt(tick, field->values());
  }
  return rowOf(device ? nameOf(device) : "host", leader.run());
}

void printComparison(const Json& rows) {
  for (const Json& row : rows) {
    fmt::print("{}: {}\n ", row["device"].get<std::string>(), row["method"].get<std::string>());
    const Json flat = row.flatten();
    for (const auto& [path, value] : flat.items()) {
      if (value.is_number() && !std::isnan(value.get<double>()))
        fmt::print(" {} {:.5g} ", split(path, '/').back(), value.get<double>());
    }
    fmt::print("\n");
  }
}

}  // namespace rotorlab
