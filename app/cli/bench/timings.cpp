#include "app/cli/bench/timings.h"

#include <fmt/core.h>

#include "app/cli/bench/measurement.h"
#include "core/support/platform.h"
#include "core/support/stopwatch.h"
#include "core/support/text.h"
#include "lib/experiment/step_error.h"

namespace rotorlab {

Timings::Timings(std::shared_ptr<Device> device, bool comparesSteps)
    : device_(std::move(device)), comparesSteps_(comparesSteps) {
  constexpr std::size_t largerThanCaches = std::size_t{512} << 20;
  if (device_)
    copyRate_ =
        measureCopyRate(*device_, std::min(largerThanCaches, membersOf(device_)[0].memoryBytes >> 24 << 21));
}

Json Timings::besideFixedSteps(const Experiment& adaptive, double from) const {
  const Experiment fixed = withFixedSteps(adaptive);
  const Measurement measured = measure(fixed, device_, from);
  const StepError error = stepErrorOf(adaptive, fixed, device_);
  Json errors = Json::object();
  for (const auto& [key, value] : {std::pair{"activation_ms", error.activationMs},
                                   {"apd_percent", error.durationPercent},
                                   {"period_percent", error.periodPercent},
                                   {"ecg_percent", error.ecgPercent}}) {
    if (std::isfinite(value)) errors[key] = value;
  }
  if (std::isinf(error.activationMs)) errors["fires_other_nodes"] = true;
  return {{"fixed_wall_s", measured.wholeSeconds},
          {"fixed_wall_s_is_estimate", measured.wholeIsEstimate},
          {"fixed_dt_ms", fixed.parameters.number("solver.dt")},
          {"error", errors},
          {"misses_the_aim", error.missesTheAim()}};
}

Json Timings::of(const BenchCase& which) {
  const Stopwatch stopwatch;
  const Experiment experiment = prepare(which.scenario);
  const double prepareSeconds = stopwatch.seconds();
  const Measurement measured = measure(experiment, device_, which.from);
  const Statistics& statistics = measured.statistics;
  Json row = {{"case", which.name},
              {"method", statistics.method},
              {"nodes", statistics.nodes},
              {"updates_per_s", measured.updatesPerSecond},
              {"real_time_factor", measured.realTimeFactor},
              {"wall_s", measured.wholeSeconds},
              {"wall_s_is_estimate", measured.wholeIsEstimate},
              {"state_bytes", statistics.stateBytes},
              {"solver_bytes", statistics.solverBytes}};
  if (experiment.description().find<MeshOutput>() != nullptr)
    row.update({{"read_and_assembled_s", prepareSeconds + measured.startSeconds},
                {"peak_process_bytes", peakMemoryBytes()}});
  if (measured.isosurfaceSeconds > 0) row["isosurfaces_ms"] = 1000 * measured.isosurfaceSeconds;
  if (measured.secondsWithAllocation > 0) row["wall_s_with_allocation"] = measured.secondsWithAllocation;
  if (copyRate_ > 0 && measured.bytesPerNode > 0)
    row["share_of_streaming_limit"] = measured.updatesPerSecond * 2 * measured.bytesPerNode / copyRate_;
  if (which.paperSeconds > 0) row["paper_s"] = which.paperSeconds;
  if (hasAdaptiveSteps(experiment) && comparesSteps_) row.update(besideFixedSteps(experiment, which.from));
  if (!which.hostCase.empty()) {
    if (!hostRates_.contains(which.hostCase)) {
      const Experiment slice = prepare(benchCase(which.hostCase).scenario);
      hostRates_[which.hostCase] = {hostRate(slice, 1), hostRate(slice, 0)};
    }
    row["host_serial_s_estimate"] = measured.wholeUpdates / hostRates_[which.hostCase].first;
    row["host_threaded_s_estimate"] = measured.wholeUpdates / hostRates_[which.hostCase].second;
  }
  row["results"] = resultsOf(statistics);
  return row;
}

namespace {

constexpr std::string_view timingLine = "{:<19}{:>10}{:>9}{:>10}{:>11}{:>10}{:>9}{:>12}{:>12}{:>9}   {}\n";

std::string secondsText(double seconds, bool isEstimate) {
  if (seconds == 0) return "";
  return (isEstimate ? "~" : "") +
         (seconds < 999 ? fmt::format("{:.3g} s", seconds) : fmt::format("{:.0f} s", seconds));
}

void printErrors(const Json& row) {
  std::vector<std::string> parts;
  for (const auto& [key, pattern] : {std::pair{"activation_ms", "activation {:.2g} ms"},
                                     {"apd_percent", "APD {:.2g} %"},
                                     {"period_percent", "period {:.2g} %"},
                                     {"ecg_percent", "ECG {:.2g} %"}}) {
    if (row["error"].contains(key))
      parts.push_back(fmt::format(fmt::runtime(pattern), row["error"][key].get<double>()));
  }
  if (row["error"].contains("fires_other_nodes")) parts.emplace_back("some nodes fire in only one run");
  fmt::print("{:<19}Fixed steps of {:g} ms take {}. {}.{}\n", "", row["fixed_dt_ms"].get<double>(),
             secondsText(row["fixed_wall_s"], row["fixed_wall_s_is_estimate"]),
             parts.empty() ? "Nothing fired, so there is no error to give"
                           : "Error against them: " + join(parts, ", "),
             row["misses_the_aim"].get<bool>() ? " That is more than adaptive steps aim for." : "");
}

}  // namespace

void printTimingHeader() {
  fmt::print(timingLine, "case", "updates/s", "of limit", "real time", "whole run", "memory MB", "of state",
             "host, 1", "host, all", "paper", "method");
}

void printTiming(const Json& row) {
  const double rate = row["updates_per_s"];
  const double bytes = row["solver_bytes"];
  std::string remarks = row["method"];
  if (row.contains("isosurfaces_ms"))
    remarks += fmt::format("; isosurfaces in {:.2g} ms", row["isosurfaces_ms"].get<double>());
  if (row.contains("wall_s_with_allocation"))
    remarks += fmt::format("; {:.3g} s with allocation", row["wall_s_with_allocation"].get<double>());
  if (row.contains("read_and_assembled_s"))
    remarks +=
        fmt::format("; read and assembled in {:.3g} s and {:.2g} GB",
                    row["read_and_assembled_s"].get<double>(), row["peak_process_bytes"].get<double>() / 1e9);
  const double pace = row["real_time_factor"];
  const double share = row.value("share_of_streaming_limit", 0.0);
  fmt::print(timingLine, row["case"].get<std::string>(),
             rate < 1e9 ? fmt::format("{:.4g} M", rate / 1e6) : fmt::format("{:.4g} G", rate / 1e9),
             share > 0 ? fmt::format("{:.0f} %", 100 * share) : "",
             pace > 0 ? fmt::format("{:.2g} x", pace) : "",
             secondsText(row["wall_s"], row["wall_s_is_estimate"]), fmt::format("{:.1f}", bytes / 1e6),
             fmt::format("{:.2f} x", bytes / row["state_bytes"].get<double>()),
             secondsText(row.value("host_serial_s_estimate", 0.0), true),
             secondsText(row.value("host_threaded_s_estimate", 0.0), true),
             secondsText(row.value("paper_s", 0.0), false), remarks);
  if (row.contains("error")) printErrors(row);
  std::fflush(stdout);
}

}  // namespace rotorlab
