#include <fmt/format.h>
#include <algorithm>

#include "app/charts/chart_files.h"
#include "app/charts/plot_record.h"
#include "app/cli/commands.h"
#include "app/window/application.h"
#include "core/cardiac/cell/cell_parameters.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "lib/results/run_files.h"

namespace rotorlab {

void restitutionCommand(const Options& options) {
  requireExtension(options, chartExtensions());
  takeTheme(options);
  Options asScenario = options;
  if (matchWord(options.subject, builtInCellModels())) {
    asScenario.subject = "resting-sheet";
    asScenario.assignments.insert(asScenario.assignments.begin(), "cell.model=" + options.subject);
  }
  const Experiment experiment = experimentOf(asScenario);
  const std::vector<Study> studies = experiment.problem->studies();
  if (studies.empty())
    throw InputError(options.subject,
                     "restitution is measured on cardiac cells, and this scenario has none.");
  ParameterSpec spec{.key = "--protocol"};
  for (const Study& study : studies) spec.choices.push_back(study.name);
  const Study& study = *std::ranges::find(studies, toText(checked(spec, {options.protocol})), &Study::name);

  PendingFile file(options.out);
  tellNoticesOf(experiment);
  catchInterrupts();
  const Study::Outcome outcome =
      study.run(experiment.parameters, [](double /*share*/) { return !interrupted(); });
  if (extensionOf(options.out) == ".csv") {
    file.commit(formatCsv(outcome.table.columns, outcome.table.rows));
    writeNotesBeside(options.out,
                     {.device = "host", .scenario = experiment.resolved(), .warnings = outcome.warnings});
  } else {
    const std::shared_ptr<void> widgets = startWidgetsWithoutDisplay();
    saveCharts(recordOf(outcome.plots), {}, options.out);
  }
  std::ranges::for_each(outcome.warnings, tell);
  fmt::print("Wrote {}. {}\n", options.out, outcome.summary);
}

}  // namespace rotorlab
