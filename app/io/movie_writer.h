#pragma once

#include <filesystem>
#include <memory>

#include "app/scene/frame.h"

namespace rotorlab {

/// Takes the pictures of a movie one by one. Both calls throw RunError.
class MovieWriter {
 public:
  virtual ~MovieWriter() = default;
  virtual void add(const Picture& picture) = 0;
  virtual void finish() = 0;
};

/// The whole number nearest to the speed asked for, so that every frame lasts equally long.
inline Tick ticksPerFrame(const Clock& clock, double speed, int framesPerSecond) {
  return clock.ticksIn(speed * clock.unitsPerSecond / framesPerSecond);
}

bool hasFfmpeg();

/// H.264 in yuv420p, through ffmpeg; an odd size is padded. The file appears only on finish().
std::unique_ptr<MovieWriter> writeMp4(const std::filesystem::path& file, Size size, int framesPerSecond);

/// frame-00000.png and so on. Throws InputError if the folder holds frames already.
std::unique_ptr<MovieWriter> writePngFrames(const std::filesystem::path& folder);

}  // namespace rotorlab
