#include "lib/sweep/run_sweep.h"

#include <fmt/format.h>

#include <cmath>

#include "core/support/files.h"
#include "core/support/version.h"
#include "lib/catalog/simulations.h"
#include "lib/results/owned_files.h"
#include "lib/results/results_folder.h"
#include "lib/results/session_files.h"
#include "lib/sweep/sweep_table.h"

namespace rotorlab {

namespace {

/// The ranks on one computer share out its devices.
std::vector<std::shared_ptr<Device>> openShareOf(const std::vector<DeviceInfo>& all, const Ranks& ranks) {
  if (all.empty()) return {nullptr};
  std::vector<std::shared_ptr<Device>> devices;
  for (std::size_t index = ranks.ownHere() % all.size(); index < all.size(); index += ranks.countHere())
    devices.push_back(openDevices({all[index]}));
  return devices;
}

Sweep::Rows gathered(const Sweep::Rows& own, const Ranks& ranks) {
  Sweep::Rows all;
  for (const std::string& text :
       ranks.gather(Sweep::Row(own).dump(-1, ' ', false, Sweep::Row::error_handler_t::replace)))
    all.merge(Sweep::Row::parse(text).get<Sweep::Rows>());
  return all;
}

std::vector<std::string> namesOf(const std::vector<DeviceInfo>& devices) {
  if (devices.empty()) return {nameOf(nullptr)};
  std::vector<std::string> names(devices.size());
  std::ranges::transform(devices, names.begin(), &DeviceInfo::name);
  return names;
}

/// Each of the first few different warnings, with the number of runs that gave it.
std::vector<std::string> warningsOfRuns(const Sweep::Rows& rows) {
  constexpr std::size_t mostListed = 10;
  std::vector<std::string> warnings;
  std::map<std::string, std::size_t> counts;
  for (const auto& entry : rows) {
    for (const std::string& warning : entry.second.value("warnings", std::vector<std::string>())) {
      if (counts[warning]++ == 0 && warnings.size() < mostListed) warnings.push_back(warning);
    }
  }
  for (std::string& warning : warnings)
    warning = fmt::format("In {} of {} runs: {}", counts[warning], rows.size(), warning);
  if (counts.size() > warnings.size())
    warnings.emplace_back("The column 'warnings' of sweep.csv has further warnings.");
  return warnings;
}

/// Those of the runs, and one for each measure that a run which ended well has no value of.
std::vector<std::string> warningsOf(const Sweep& sweep, const Sweep::Rows& rows) {
  std::vector<std::string> warnings = warningsOfRuns(rows);
  for (const std::string& measure : sweep.measures()) {
    const auto gaps = std::ranges::count_if(rows, [&](const auto& entry) {
      const Sweep::Row value = entry.second.value(measure, Sweep::Row());
      return entry.second["failure"] == "" &&
             (value.is_null() || (value.is_number() && !std::isfinite(value.get<double>())));
    });
    if (gaps > 0)
      warnings.push_back(
          fmt::format("In {} of {} runs: {} has no value, so its cell in sweep.csv is empty, and "
                      "a plot has no point there.",
                      gaps, rows.size(), measure));
  }
  return warnings;
}

/// The scenario may be valid only with the values that the sweep gives it.
Scenario resolvedIfValid(const Scenario& scenario) {
  try {
    return prepare(scenario).resolved();
  } catch (const InputError&) {
    return scenario;
  }
}

Json summaryOfSweep(const Sweep& sweep, const SweepOutcome& outcome) {
  Json summary = {{"version", programVersion()},
                  {"scenario", sweep.scenario().name},
                  {"completed", outcome.rows.size() == sweep.size() && outcome.failures == 0},
                  {"runs", sweep.size()},
                  {"finished_runs", outcome.rows.size() - outcome.failures}};
  if (outcome.rows.size() < sweep.size()) {
    summary["failure"] = fmt::format("Interrupted after {} of {} runs. The same command goes on from there.",
                                     outcome.rows.size(), sweep.size());
  } else if (outcome.failures > 0) {
    summary["failure"] = fmt::format("{} of {} runs failed.", outcome.failures, sweep.size());
  }
  summary["warnings"] = warningsOf(sweep, outcome.rows);
  return summary;
}

}  // namespace

SweepOutcome runSweep(const Sweep& sweep, const std::vector<DeviceInfo>& devices, const Ranks& ranks,
                      const SweepObserver& observer) {
  // The other ranks write only the files of single runs, each under a name of its own.
  const auto folder = ranks.own() == 0
                          ? std::make_unique<ResultsFolder>(sweep.folder(), sweep.inputs(), observer.onNotice)
                          : nullptr;
  std::vector<std::size_t> own;
  for (std::size_t number = ranks.own(); number < sweep.size(); number += ranks.count())
    own.push_back(number);
  Sweep::Rows rows = sweep.finished(own, namesOf(devices));
  observer.onStart(rows.size(), own.size());
  sweep.run(own, openShareOf(devices, ranks), rows,
            [&](const Sweep::Row& row) { observer.onRow(rows.size(), own.size(), row); });
  SweepOutcome outcome{gathered(rows, ranks)};
  if (!folder) return {};

  outcome.failures = static_cast<std::size_t>(
      std::ranges::count_if(outcome.rows, [](const auto& entry) { return entry.second["failure"] != ""; }));
  const bool isWhole = outcome.rows.size() == sweep.size();
  for (const std::string& measure : sweep.measures()) {
    if (const auto plot = isWhole ? plotOf(sweep, outcome.rows, measure) : std::nullopt)
      outcome.plots.push_back(*plot);
  }
  writeFile(folder->stage("sweep.csv"), tableOf(outcome.rows));
  folder->publish();
  saveScenario(resolvedIfValid(sweep.scenario()), folder->stage(scenarioName));
  if (!outcome.plots.empty() && observer.drawPlots)
    observer.drawPlots(outcome.plots, folder->stage("sweep.png"));
  const Json summary = summaryOfSweep(sweep, outcome);
  for (const Json& warning : summary["warnings"]) {
    if (observer.onNotice) observer.onNotice(warning.get<std::string>());
  }
  folder->finish(summary);
  if (!isWhole) throw RunError(summary["failure"].get<std::string>());
  return outcome;
}

}  // namespace rotorlab
