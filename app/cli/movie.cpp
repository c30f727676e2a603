#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/common/make_movie.h"
#include "core/support/files.h"

namespace rotorlab {

void movieCommand(const Options& options) {
  if (!options.pngFrames) {
    requireExtension(options, movieExtensions());
    if (!hasFfmpeg())
      throw RunError(
          "A movie needs the program ffmpeg, which is not on the PATH (on Debian and Ubuntu: sudo apt "
          "install ffmpeg). Without it, '--png-frames --out FOLDER' saves the frames as PNG files.");
  }
  const MovieTiming made = makeMovie(options, [&](Size size, int rate, const std::string& scenario) {
    return options.pngFrames ? writePngFrames(options.out, scenario)
                             : writeMovie(options.out, size, rate, scenario);
  });
  fmt::print("Wrote {}: {} frames.\n", options.out, made.frames);
}

}  // namespace rotorlab
