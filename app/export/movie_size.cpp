#include "app/export/movie_size.h"

#include <span>
#include "app/export/movie_writer.h"
#include "core/support/files.h"
#include "lib/formats/png.h"

namespace rotorlab {

double estimateMovieBytes(const std::vector<Picture>& sample, const std::string& extension,
                          int framesPerSecond, FrameCounts counts) {
  const double frames = counts.moving + counts.still;
  if (extension.empty()) return frames * static_cast<double>(encodePng(sample.front(), {}).size());
  const ScratchFolder scratch;
  const auto bytesOf = [&](std::span<const Picture> pictures) {
    const std::filesystem::path file = scratch.path() / ("sample" + extension);
    const std::unique_ptr<MovieWriter> writer = writeMovie(file, pictures.front().size, framesPerSecond, {});
    for (const Picture& picture : pictures) writer->add(picture);
    writer->finish();
    return static_cast<double>(std::filesystem::file_size(file));
  };
  const double first = bytesOf(std::span(sample).first(1));
  const double further =
      sample.size() < 2 ? first
                        : std::max(0.0, bytesOf(sample) - first) / static_cast<double>(sample.size() - 1);
  if (extension == ".gif") return frames * further;
  // A video has a whole picture now and then, and only the changes in between.
  const double wholeEvery = extension == ".mp4" ? 250 : 128;
  return (1 + frames / wholeEvery) * first + counts.moving * further;
}

}  // namespace rotorlab
