#include "app/cli/commands.h"
#include "app/window/application.h"
#include "lib/catalog/scenarios.h"
#include "lib/catalog/simulations.h"

namespace rotorlab {

void windowCommand(const Options& given) {
  Options options = given;
  // Keys given without a scenario are meant for the one that the commands take.
  if (!options.hasSubject && options.assignments.empty()) options.subject = openingScenario;
  // A shape that comes without settings gets its preview, which asks for them.
  const bool previews = hasPreview(options.subject) && std::filesystem::exists(options.subject) &&
                        changesOf(options).empty() && !options.until;
  // Check the input before the window opens, so that an error appears in the terminal.
  if (!previews) experimentOf(options);
  const DeviceChoice device = chooseDevice(options.device);
  runWindow({.scenario = previews ? loadScenario("resting-sheet") : scenarioOf(options),

             .device = device,
             .mayShare = !options.noSharing,
             .pausesAtEnd = options.until.has_value(),
             .remembers = true,
             .shapeToPreview = previews ? options.subject : ""});
}

}  // namespace rotorlab
