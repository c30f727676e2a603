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

using WriterFactory =
    std::function<std::unique_ptr<MovieWriter>(Size size, int framesPerSecond, const std::string& scenario)>;

/// Makes the movie that the options ask for. Throws InputError or RunError.
MovieTiming makeMovie(const Options& options, const WriterFactory& makeWriter);

}  // namespace rotorlab
