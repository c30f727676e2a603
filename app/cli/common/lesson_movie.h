#pragma once

#include "app/cli/common/make_movie.h"

namespace rotorlab {

/// The movie of a lesson, with its texts, pauses, views and subtitles. It plays the steps just as the window
/// does. Throws InputError or RunError.
MovieTiming makeLessonMovie(const Experiment& lesson, const MovieSettings& movie, const Options& options,
                            const WriterFactory& makeWriter);

}  // namespace rotorlab
