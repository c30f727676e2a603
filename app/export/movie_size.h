#pragma once

#include <string>
#include <vector>
#include "lib/formats/picture.h"

namespace rotorlab {

/// How many frames of a movie move, and how many repeat the one before.
struct FrameCounts {
  double moving = 0;
  double still = 0;
};

/// About how many bytes a movie will have, from encoding a few of its frames that follow one another. The
/// extension is one of movieExtensions(), or empty for PNG frames. Throws RunError.
double estimateMovieBytes(const std::vector<Picture>& sample, const std::string& extension,
                          int framesPerSecond, FrameCounts counts);

}  // namespace rotorlab
