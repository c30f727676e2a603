#include "app/export/movie_writer.h"

#include <fmt/core.h>

#include <QProcess>
#include <QStandardPaths>

#include <fstream>
#include <utility>
#include "core/support/files.h"
#include "lib/formats/mp4.h"
#include "lib/formats/png.h"

namespace rotorlab {
namespace {

QString ffmpegPath() {
  return QStandardPaths::findExecutable("ffmpeg");
}

// Players guess the colour matrix unless the file names it.
constexpr const char* videoColours =
    "-vf vflip,pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace "
    "bt709 -color_primaries bt709 -color_trc bt709 ";

std::string encodingFor(const std::string& extension) {
  // Use a palette for each frame, since a shared palette would make ffmpeg hold all frames in memory.
  if (extension == ".gif")
    return "-vf vflip,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none -f "
           "gif";
  const std::string video = videoColours;
  if (extension == ".webm")
    return video + "-c:v libvpx-vp9 -deadline realtime -cpu-used 7 -row-mt 1 -crf 22 -b:v 0 -f webm";
  return video + "-c:v libx264 -preset veryfast -crf 18 -movflags +faststart -f mp4";
}

class FfmpegWriter final : public MovieWriter {
 public:
  FfmpegWriter(const std::filesystem::path& file, Size size, int framesPerSecond, std::string scenario,
               const std::string& encoding)
      : name_(file.string()), scenario_(std::move(scenario)), file_(file) {
    const std::string options = fmt::format(
        "-nostdin -loglevel error -xerror -y -f rawvideo -pixel_format rgb0 -video_size {}x{} -framerate {} "
        "-i pipe:0 {}",
        size.width, size.height, framesPerSecond, encoding);
    ffmpeg_.start(ffmpegPath(), QString::fromStdString(options).split(' ')
                                    << QString::fromStdString("file:" + file_.temporaryPath().string()));
    if (!ffmpeg_.waitForStarted(-1)) fail();
  }

  FfmpegWriter(const FfmpegWriter&) = delete;
  FfmpegWriter& operator=(const FfmpegWriter&) = delete;
  ~FfmpegWriter() override {
    ffmpeg_.kill();
    ffmpeg_.waitForFinished(-1);
  }

  void add(const Picture& picture) override {
    ffmpeg_.write(reinterpret_cast<const char*>(picture.bytes.data()),
                  static_cast<qint64>(picture.bytes.size()));
    while (ffmpeg_.bytesToWrite() > 0) {
      if (!ffmpeg_.waitForBytesWritten(-1)) fail();
    }
    if (ffmpeg_.state() != QProcess::Running) fail();
  }

  void addSubtitle(const Subtitle& subtitle) override { subtitles_.push_back(subtitle); }

  void finish() override {
    awaitFfmpeg();
    if (!subtitles_.empty() && extensionOf(name_) != ".gif") addSubtitleTrack();
    if (extensionOf(name_) == ".mp4" && !scenario_.empty()) {
      std::ofstream movie(file_.temporaryPath(), std::ios::binary | std::ios::app);
      if (!(movie << mp4BoxWith(scenario_)).flush())
        throw RunError(name_ + ": the movie was not saved. The disk may be full.");
    }
    file_.commit();
  }

 private:
  void awaitFfmpeg() {
    ffmpeg_.closeWriteChannel();
    ffmpeg_.waitForFinished(-1);
    if (ffmpeg_.exitStatus() != QProcess::NormalExit || ffmpeg_.exitCode() != 0) fail();
    // ffmpeg may report a failure to write and still exit with 0.
    if (ffmpeg_.setReadChannel(QProcess::StandardError); ffmpeg_.peek(1 << 16).contains("Error writing"))
      fail();
  }

  /// Their times are known only at the end, so the finished video is copied into a file that has them too.
  void addSubtitleTrack() {
    const ScratchFolder scratch;
    const std::filesystem::path video = scratch.path() / ("video" + extensionOf(name_));
    std::error_code error;
    if (!std::filesystem::copy_file(file_.temporaryPath(), video, error))
      throw RunError(
          fmt::format("{}: the movie was not saved. {}: {}.", name_, video.string(), error.message()));
    const QString format =
        extensionOf(name_) == ".mp4" ? "mov_text -movflags +faststart -f mp4" : "webvtt -f webm";
    ffmpeg_.start(
        ffmpegPath(),
        QString("-nostdin -loglevel error -xerror -y -i").split(' ')
            << QString::fromStdString("file:" + video.string())
            << ("-f webvtt -i pipe:0 -map 0 -map 1 -disposition:s 0 -c:v copy -c:s " + format).split(' ')
            << QString::fromStdString("file:" + file_.temporaryPath().string()));
    ffmpeg_.write(QByteArray::fromStdString(formatWebVtt(subtitles_)));
    awaitFfmpeg();
  }

  [[noreturn]] void fail() {
    ffmpeg_.waitForFinished(1000);
    const std::string said = ffmpeg_.readAllStandardError().trimmed().toStdString();
    throw RunError(fmt::format("{}: ffmpeg failed, and the movie was not saved. {}", name_,
                               said.empty() ? ffmpeg_.errorString().toStdString() : "It said: " + said));
  }

  std::string name_;
  std::string scenario_;
  std::vector<Subtitle> subtitles_;
  PendingFile file_;
  QProcess ffmpeg_;
};

class PngFramesWriter final : public MovieWriter {
 public:
  PngFramesWriter(std::filesystem::path folder, std::string scenario)
      : folder_(std::move(folder)), scenario_(std::move(scenario)) {
    makeFolder(folder_);
    if (std::filesystem::exists(nextFile())) {
      throw InputError(folder_.string(),
                       "the folder holds the frames of another movie. Choose a new or empty one.");
    }
  }

  void add(const Picture& picture) override {
    writeFile(nextFile(), encodePng(picture, std::exchange(scenario_, {})));
    ++count_;
  }

  void finish() override {}

 private:
  std::filesystem::path nextFile() const { return folder_ / fmt::format("frame-{:05}.png", count_); }

  std::filesystem::path folder_;
  std::string scenario_;
  long count_ = 0;
};

}  // namespace

bool hasFfmpeg() {
  return !ffmpegPath().isEmpty();
}

MoviePace::MoviePace(const Clock& clock, double speed, int framesPerSecond)
    : stride(clock.ticksIn(speed * clock.unitsPerSecond / framesPerSecond)),
      holds(static_cast<int>(std::clamp(
          std::round(framesPerSecond / (speed * clock.unitsPerSecond * clock.ticksPerUnit)), 1.0, 1000.0))) {}

std::vector<std::string> movieExtensions() {
  return {".mp4", ".webm", ".gif"};
}

std::unique_ptr<MovieWriter> writeMovie(const std::filesystem::path& file, Size size, int framesPerSecond,
                                        std::string scenario) {
  return std::make_unique<FfmpegWriter>(file, size, framesPerSecond, std::move(scenario),
                                        encodingFor(extensionOf(file)));
}

std::unique_ptr<MovieWriter> writeClip(const std::filesystem::path& file, Size size, int framesPerSecond,
                                       int mostKilobitsPerSecond) {
  return std::make_unique<FfmpegWriter>(
      file, size, framesPerSecond, "",
      fmt::format("{0}-c:v libx264 -preset faster -crf 25 -maxrate {1}k -bufsize {1}k -g {2} -movflags "
                  "+faststart -f mp4",
                  videoColours, mostKilobitsPerSecond, 3 * framesPerSecond));
}

std::unique_ptr<MovieWriter> writePngFrames(const std::filesystem::path& folder, std::string scenario) {
  return std::make_unique<PngFramesWriter>(folder, std::move(scenario));
}

}  // namespace rotorlab
