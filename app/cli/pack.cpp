#include <fmt/format.h>

#include "app/cli/commands.h"
#include "core/simulation/linked_files.h"
#include "lib/catalog/simulations.h"
#include "lib/results/session_files.h"

namespace rotorlab {

void packCommand(const Options& options) {
  requireExtension(options, {".toml"});
  const Experiment experiment = prepare(scenarioOf(options));
  refuseToOverwriteInput(experiment.scenario, options.out);
  tellNoticesOf(experiment);
  fmt::print("Wrote {}{}.\n", options.out, saveScenario(experiment.resolved(), options.out));
}

}  // namespace rotorlab
