#include "app/io/movie_writer.h"

#include <fmt/core.h>

#include <QProcess>
#include <QStandardPaths>

#include "app/io/png.h"
#include "core/support/files.h"

namespace rotorlab {
namespace {

QString ffmpegPath() {
  return QStandardPaths::findExecutable("ffmpeg");
}

class Mp4Writer final : public MovieWriter {
 public:
  Mp4Writer(const std::filesystem::path& file, Size size, int framesPerSecond)
      : name_(file.string()), file_(file) {
    // Players guess the colour matrix unless the file names it.
    const std::string options = fmt::format(
        "-nostdin -loglevel error -y -f rawvideo -pixel_format rgb0 -video_size {}x{} -framerate {} -i "
        "pipe:0 "
        "-vf vflip,pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -c:v libx264 -preset veryfast "
        "-crf 18 "
        "-pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709 -movflags +faststart -f "
        "mp4",
        size.width, size.height, framesPerSecond);
    ffmpeg_.start(ffmpegPath(), QString::fromStdString(options).split(' ')
                                    << QString::fromStdString("file:" + file_.temporaryPath().string()));
    if (!ffmpeg_.waitForStarted(-1)) fail();
  }

  Mp4Writer(const Mp4Writer&) = delete;
  Mp4Writer& operator=(const Mp4Writer&) = delete;
  ~Mp4Writer() override {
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

  void finish() override {
    ffmpeg_.closeWriteChannel();
    ffmpeg_.waitForFinished(-1);
    if (ffmpeg_.exitStatus() != QProcess::NormalExit || ffmpeg_.exitCode() != 0) fail();
    file_.commit();
  }

 private:
  [[noreturn]] void fail() {
    ffmpeg_.waitForFinished(1000);
    const std::string said = ffmpeg_.readAllStandardError().trimmed().toStdString();
    throw RunError(fmt::format("{}: ffmpeg failed, and the movie was not saved. {}", name_,
                               said.empty() ? ffmpeg_.errorString().toStdString() : "It said: " + said));
  }

  std::string name_;
  PendingFile file_;
  QProcess ffmpeg_;
};

class PngFramesWriter final : public MovieWriter {
 public:
  explicit PngFramesWriter(std::filesystem::path folder) : folder_(std::move(folder)) {
    makeFolder(folder_);
    if (std::filesystem::exists(nextFile())) {
      throw InputError(folder_.string(),
                       "the folder holds the frames of another movie. Choose a new or empty one.");
    }
  }

  void add(const Picture& picture) override {
    writeFile(nextFile(), encodePng(picture));
    ++count_;
  }

  void finish() override {}

 private:
  std::filesystem::path nextFile() const { return folder_ / fmt::format("frame-{:05}.png", count_); }

  std::filesystem::path folder_;
  long count_ = 0;
};

}  // namespace

bool hasFfmpeg() {
  return !ffmpegPath().isEmpty();
}

std::unique_ptr<MovieWriter> writeMp4(const std::filesystem::path& file, Size size, int framesPerSecond) {
  return std::make_unique<Mp4Writer>(file, size, framesPerSecond);
}

std::unique_ptr<MovieWriter> writePngFrames(const std::filesystem::path& folder) {
  return std::make_unique<PngFramesWriter>(folder);
}

}  // namespace rotorlab
