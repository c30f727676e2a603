#include <fmt/core.h>

#include "app/cli/commands.h"
#include "core/cardiac/cell/cell_parameters.h"
#include "core/cardiac/cell/cell_survey.h"
#include "core/cardiac/cell/pacing.h"
#include "core/cardiac/cell/single_cell.h"
#include "core/simulation/linked_files.h"
#include "core/support/files.h"
#include "lib/results/run_files.h"

namespace rotorlab {

void cellCommand(const Options& options) {
  Settings given = changesOf(options);
  given["cell.model"] = {options.subject, options.subject};
  ParameterReader reader(given);
  Scenario files;
  const Scheme scheme = declareScheme(reader);
  CellModel model = declareCellEquations(reader, files);
  declareCellConstants(reader, model, compileCell(model, scheme, Surroundings::Alone));
  const bool isFixed = reader.isGiven("solver.dt") || scheme == Scheme::Euler;
  if (isFixed) reader.declare({"solver.dt", "Time step", "ms", 0.005, 1e-6, 1.0 / traceRowsPerMillisecond});
  const Parameters parameters = reader.finish();
  const double until = numberOption(options.until.value_or("1000"),
                                    {.key = "--until", .unit = "ms", .minimum = 0, .maximum = 1e6});

  refuseToOverwriteInput(files, options.out);
  PendingFile file(options.out);
  const std::vector<double> constants = constantsOf(model, parameters);
  Series trace(2);
  if (isFixed) {
    const double step = parameters.number("solver.dt");
    surveyIfImported(model);
    trace = paceCell(model, constants, scheme, until, step, &model.notices);
    if (scheme == Scheme::RushLarsen) warnOfStep(model, constants, step, "The cell", model.notices);
  } else {
    trace = paceCellAdaptively(model, constants, until, &model.notices);
  }
  file.commit(formatCsv({{"time_ms"}, {"Vm_mV"}}, trace));
  for (const std::string& notice : model.notices) tell(notice);
  writeNotesBeside(options.out, {.device = "host",
                                 .scenario = {.name = options.subject, .parameters = parameters.settings()},
                                 .warnings = model.notices});
  fmt::print("Wrote {}.\n", options.out);
}

}  // namespace rotorlab
