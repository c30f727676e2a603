#pragma once

#include <string>
#include <vector>

namespace rotorlab {

struct Subtitle {
  double from = 0;  ///< In seconds of the movie.
  double to = 0;
  std::string text;  ///< It may have a lesson's emphasis.
};

/// A WebVTT file. A long text is shown a sentence at a time, each for its share of the time. Nothing but
/// emphasis becomes markup.
std::string formatWebVtt(const std::vector<Subtitle>& subtitles);

}  // namespace rotorlab
