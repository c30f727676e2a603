#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/common/offscreen_renderer.h"
#include "core/support/files.h"
#include "lib/formats/png.h"

namespace rotorlab {

void imageCommand(const Options& options) {
  requireExtension(options, {".png"});
  const Size size = sizeOf(options);
  const Experiment experiment = experimentOf(options);
  PendingFile file(options.out);
  {
    OffscreenRenderer renderer(experiment, size, options);
    renderer.advanceTo(renderer.end());
    file.commit(encodePng(renderer.picture(), renderer.scenarioText()));
  }
  fmt::print("Wrote {}.\n", options.out);
}

}  // namespace rotorlab
