#pragma once

#include <functional>
#include <memory>

#include "app/cli/common/options.h"
#include "app/export/movie_writer.h"

namespace rotorlab {

struct MovieTiming {
  int frames = 0;

  double seconds = 0;  ///< To simulate, draw and hand over the frames.
};

/// What the options say of a movie's frames.
struct MovieSettings {
  Size size;
  int framesPerSecond = 0;
  double from = 0;
  double until = 0;
  std::optional<double> speed;  ///< Simulated time over real time, if it was given.
};

/// How long the rings from a click stay in view.
inline constexpr double rippleSeconds = 0.5;

using WriterFactory =
    std::function<std::unique_ptr<MovieWriter>(Size size, int framesPerSecond, const std::string& scenario)>;

/// Makes the movie that the options ask for. Throws InputError or RunError.
MovieTiming makeMovie(const Options& options, const WriterFactory& makeWriter);

}  // namespace rotorlab
