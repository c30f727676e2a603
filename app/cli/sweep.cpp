#include <fmt/format.h>
#include <algorithm>

#include "app/charts/chart_files.h"
#include "app/charts/plot_record.h"
#include "app/cli/commands.h"
#include "app/window/application.h"
#include "lib/catalog/simulations.h"
#include "lib/sweep/run_sweep.h"

#include "core/support/platform.h"

namespace rotorlab {
namespace {

/// Unlike other commands, a sweep uses every device by default.
std::vector<DeviceInfo> devicesOf(const Options& options) {
  const DeviceChoice choice = chooseDevice(options.device == "auto" ? "all" : options.device);
  if (!choice.advice.empty()) tell(choice.advice);
  return choice.devices;
}

SweepObserver sweepProgress(const Ranks& ranks) {
  const std::string rank = ranks.count() > 1 ? fmt::format("Rank {}: ", ranks.own()) : "";
  return {.onStart =
              [](std::size_t done, std::size_t total) {
                if (done > 0) tell(fmt::format("{} of {} runs were finished before.", done, total));
                catchInterrupts();
              },
          .onRow =
              [rank](std::size_t done, std::size_t total, const Sweep::Row& row) {
                const std::string failure = row["failure"];
                printProgress(fmt::format("{}{} of {} runs{}\n", rank, done, total,
                                          failure.empty() ? "" : ". This one failed: " + failure));
              },
          .onNotice = tell,
          .drawPlots =
              [](const std::vector<Plot>& plots, const std::filesystem::path& file) {
                const std::shared_ptr<void> widgets = startWidgetsWithoutDisplay();
                saveCharts(recordOf(plots), {}, file);
              }};
}

}  // namespace

void sweepCommand(const Options& options) {
  const Ranks ranks;
  takeTheme(options);
  std::vector<Variation> variations(options.variations.size());
  std::ranges::transform(options.variations, variations.begin(), parseVariation);
  const std::filesystem::path folder = options.out;
  const Sweep sweep(scenarioOf(options), variations, options.measures, folder, options.keepsSeries);
  const auto [rows, plots, failed] = runSweep(sweep, devicesOf(options), ranks, sweepProgress(ranks));
  if (ranks.own() != 0) return;
  if (failed > 0)
    throw RunError(fmt::format("{} of {} runs failed. The column 'failure' of {} says why.", failed,
                               rows.size(), (folder / "sweep.csv").string()));
  fmt::print("Wrote sweep.csv{} to {}: {} runs.\n", plots.empty() ? "" : " and sweep.png", options.out,
             rows.size());
}

}  // namespace rotorlab
