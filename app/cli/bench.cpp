#include <fmt/core.h>
#include <algorithm>

#include "app/charts/chart_files.h"
#include "app/charts/plot_record.h"
#include "app/cli/bench/drawing.h"
#include "app/cli/bench/papers.h"
#include "app/cli/commands.h"
#include "app/window/application.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "core/support/stopwatch.h"
#include "core/support/version.h"

namespace rotorlab {

namespace {

std::vector<std::string> casesOf(const Options& options, const std::shared_ptr<Device>& device) {
  std::vector<std::string> names;
  if (options.cases.empty()) {
    const bool isGpu = device && membersOf(device)[0].isGpu;
    names = casesMeantBy(isGpu ? "for-gpu" : "for-cpu");
    if (hasDisplay()) names.insert(names.begin(), "window:spiral");
    if (hasDisplay() && isGpu) names.insert(names.begin(), "window:br-2048");
  }
  for (const std::string& word : options.cases)
    std::ranges::copy(isDrawingCase(word) ? std::vector{word} : casesMeantBy(word),
                      std::back_inserter(names));
  return names;
}

Json timeCases(const std::vector<std::string>& names, Timings& timings, const Options& options) {
  constexpr double secondsOfTheUsualList = 100;
  const Stopwatch stopwatch;
  if (!options.json) printTimingHeader();
  Json rows = Json::array();
  for (const std::string& name : names) {
    if (options.cases.empty() && stopwatch.seconds() > secondsOfTheUsualList) {
      tell(fmt::format("There was no time for {0}; 'rotorlab bench {0}' runs it.", name));
    } else if (isDrawingCase(name)) {
      rows.push_back(benchDrawing(name, options));
      if (!options.json) fmt::print("{:<19} {}\n", name, rows.back()["remark"].get<std::string>());
    } else {
      BenchCase which = benchCase(name);
      changeScenario(which.scenario, changesOf(options));
      rows.push_back(timings.of(which));
      if (!options.json) printTiming(rows.back());
    }
  }
  return rows;
}

/// Cases whose names share a prefix are joined into one curve.
Plot againstSize(const Json& rows, const std::string& title,
                 const std::function<double(const Json&)>& figure) {
  Plot plot{.x = {"Nodes, voxels or membranes", true}, .y = {title, true}};
  for (const Json& row : rows) {
    if (!row.contains("nodes")) continue;
    const std::string family = split(row["case"].get<std::string>(), '-')[0];
    if (plot.curves.empty() || plot.curves.back().label != family)
      plot.curves.push_back({.label = family, .colour = static_cast<int>(plot.curves.size())});
    plot.curves.back().x.push_back(row["nodes"]);
    plot.curves.back().y.push_back(figure(row));
  }
  return plot;
}

}  // namespace

void benchCommand(const Options& options) {
  if (!options.out.empty()) requireExtension(options, chartExtensions());
  takeTheme(options);
  const std::shared_ptr<Device> device = deviceOf(options);
  const std::vector<std::string> names =
      options.remakesPapers ? std::vector<std::string>() : casesOf(options, device);
  // Qt cannot be started twice in one process, so one application serves all cases.
  const bool needsWindow =
      std::ranges::any_of(names, [](const std::string& name) { return name.starts_with("window:"); });
  std::shared_ptr<void> widgets = needsWindow ? startWidgets() : nullptr;

  Timings timings(device, !options.skipsError);
  Json report = {{"version", programVersion()}, {"device", nameOf(device)}};
  if (device) report["copy_bytes_per_s"] = timings.copyRate();
  if (!options.json) {
    fmt::print("{}{}\n~ marks an estimate from a slice. The host solver is timed on one thread and on all.\n",
               nameOf(device),
               device ? fmt::format(", which copies {:.4g} GB/s", timings.copyRate() / 1e9) : "");
  }
  if (options.remakesPapers) {
    report["papers"] = remakePapers(timings, device, options);
  } else {
    report["cases"] = timeCases(names, timings, options);
  }
  report["peak_process_bytes"] = peakMemoryBytes();
  fmt::print("{}\n", options.json
                         ? report.dump(2)
                         : fmt::format("The process held {} MB at the most.", peakMemoryBytes() / 1'000'000));
  if (options.out.empty()) return;
  if (!widgets) widgets = startWidgetsWithoutDisplay();
  const Plot rate = againstSize(report["cases"], "Updates a second",
                                [](const Json& row) { return row["updates_per_s"].get<double>(); });
  const Plot memory = againstSize(report["cases"], "Memory (MB)",
                                  [](const Json& row) { return row["solver_bytes"].get<double>() / 1e6; });
  saveCharts(recordOf({rate, memory}), {}, options.out);
}

}  // namespace rotorlab
