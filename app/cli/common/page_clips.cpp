#include "app/cli/common/page_clips.h"

#include "app/cli/common/lesson_playback.h"
#include "app/export/background_writer.h"
#include "app/qt/qt_image.h"
#include "core/support/files.h"

#include <QBuffer>

namespace rotorlab {

namespace {

std::string jpegOf(const Picture& picture, int quality) {
  QBuffer file;
  if (!imageOf(picture).save(&file, "JPEG", quality)) throw RunError("Qt cannot write JPEG pictures here.");
  return file.data().toStdString();
}

}  // namespace

std::vector<Clip> recordClips(const PartPlan& part, const ClipFormat& format, const Options& options,
                              const std::shared_ptr<RunObserver>& observer) {
  const Experiment& lesson = part.experiment;
  std::vector<Shot> shots = storyboardOf(lesson);
  for (Shot& shot : shots) shot.view = part.views[shot.step];
  OffscreenStage stage(lesson, contentsOf(options, {.charts = true}), options, true);
  surveyLesson(lesson, shots, stage);

  const MovieSettings movie{{format.side, format.side}, format.framesPerSecond, 0, HUGE_VAL};
  LessonPlayback playback(lesson, stage, observer);
  const ShotPainter painter{&lesson, &movie, &options, &stage, &playback, false};
  const ScratchFolder scratch;
  const std::filesystem::path file = scratch.path() / "clip.mp4";
  std::vector<Clip> clips;
  for (const Shot& shot : shots) {
    playback.begin(shot);
    if (shot.step == clips.size()) {
      const double now = playback.session().run().time();
      clips.push_back(
          {.poster = jpegOf(painter.pause(shot, true), part.isLive() ? 55 : 75), .from = now, .until = now});
    }
    if (shot.isPause()) continue;
    const std::unique_ptr<MovieWriter> writer = inTheBackground(
        [&] { return writeClip(file, movie.size, format.framesPerSecond, format.mostKilobitsPerSecond); });
    writer->add(painter.pause(shot, false));
    painter.play(shot, *writer);
    writer->finish();
    clips.back().video = readFile(file);
    clips.back().until = playback.session().run().time();
  }
  return clips;
}

}  // namespace rotorlab
