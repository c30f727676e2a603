#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/studio.h"
#include "app/io/png.h"
#include "core/support/files.h"

namespace rotorlab {

void imageCommand(const Options& options) {
  requireExtension(options, ".png");
  const Size size = sizeOf(options);
  const Experiment experiment = experimentOf(options);
  PendingFile file(options.out);
  {
    Studio studio(experiment, size, options);
    file.commit(encodePng(studio.pictureAt(studio.driver().end())));
  }
  fmt::print("Wrote {}.\n", options.out);
}

}  // namespace rotorlab
