#pragma once

#include <filesystem>
#include <memory>

#include "app/export/subtitles.h"
#include "core/simulation/clock.h"
#include "lib/formats/picture.h"

namespace rotorlab {

/// Takes the pictures of a movie one by one. Both calls throw RunError.
class MovieWriter {
 public:
  virtual ~MovieWriter() = default;
  virtual void add(const Picture& picture) = 0;
  /// Formats that have no subtitles leave it out.
  virtual void addSubtitle(const Subtitle& /*subtitle*/) {}
  virtual void finish() = 0;
};

/// How ticks map to frames. Both numbers are whole, so that every frame lasts equally long, and they give the
/// nearest speed to the one asked for.
struct MoviePace {
  MoviePace(const Clock& clock, double speed, int framesPerSecond);

  Tick stride;  ///< The ticks from one picture to the next.
  int holds;    ///< The frames for each picture; above 1 if one tick a frame is too fast.
};

bool hasFfmpeg();

/// .mp4, .webm and .gif.
std::vector<std::string> movieExtensions();

/// Through ffmpeg; an odd size is padded. The file appears only on finish(). An MP4 carries the scenario.
std::unique_ptr<MovieWriter> writeMovie(const std::filesystem::path& file, Size size, int framesPerSecond,
                                        std::string scenario);

/// A small MP4 file for a web page, with enough key frames to be scrubbed.
std::unique_ptr<MovieWriter> writeClip(const std::filesystem::path& file, Size size, int framesPerSecond,
                                       int mostKilobitsPerSecond);

/// frame-00000.png and so on, of which the first carries the scenario. Throws InputError if the folder holds
/// frames already.
std::unique_ptr<MovieWriter> writePngFrames(const std::filesystem::path& folder, std::string scenario);

}  // namespace rotorlab
