#include <fmt/format.h>

#include "app/charts/chart_files.h"
#include "app/cli/commands.h"
#include "app/cli/common/console_progress.h"
#include "app/window/application.h"
#include "core/support/files.h"
#include "lib/catalog/simulations.h"
#include "lib/results/run_files.h"
#include "lib/view/view.h"

namespace rotorlab {

void chartCommand(const Options& options) {
  requireExtension(options, chartExtensions());
  takeTheme(options);
  const Size size = sizeOf(options);
  const Experiment experiment = experimentOf(options);
  const PendingFile trial(options.out);
  const std::shared_ptr<void> widgets = startWidgetsWithoutDisplay();
  const std::shared_ptr<Device> device = deviceOf(options);

  ChartBoard::Record record{.description = experiment.description(),
                            .samples = {Series(), Series()},
                            .view = readView(experiment.scenario.view, experiment.description())};
  Provenance provenance{nameOf(device, experiment), experiment.resolved()};
  for (std::size_t side = experiment.scenario.comparison ? 2 : 1; side-- > 0;) {
    BatchRun batch(side == 0 ? experiment : copyToCompare(experiment), device, consoleProgress(options));
    batch.advanceTo(batch.end());
    record.samples[side] = batch.takeSamples();
    record.plots[side] = plotsOf(batch.run());
    record.notes = notesOf(aidsOf(batch.run(), record.view.aids));
    record.description.presentation.chartSpan = std::max(batch.run().time(), 1.0);
    batch.run().noteUnmetConditions();
    batch.tellNotices();
    std::ranges::copy(batch.run().warnings(), std::back_inserter(provenance.warnings));
    if (side == 1) record.columnsOfCopy = batch.run().experiment().description().columns;
  }
  saveCharts(std::move(record), options.chart, options.out, {size.width, size.height});
  if (extensionOf(options.out) == ".csv") writeNotesBeside(options.out, provenance);
  fmt::print("Wrote {}.\n", options.out);
}

}  // namespace rotorlab
