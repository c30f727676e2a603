#include "app/cli/common/lesson_movie.h"

#include "app/cli/common/console_progress.h"
#include "app/cli/common/lesson_playback.h"
#include "app/export/background_writer.h"
#include "core/support/stopwatch.h"

namespace rotorlab {

MovieTiming makeLessonMovie(const Experiment& lesson, const MovieSettings& movie, const Options& options,
                            const WriterFactory& makeWriter) {
  std::vector<Shot> shots = storyboardOf(lesson, movie.speed);
  std::erase_if(shots, [&](const Shot& shot) { return shot.from > movie.until; });
  if (shots.empty()) shots = {storyboardOf(lesson, movie.speed).front()};
  OffscreenStage stage(lesson, contentsOf(options, {.title = true, .charts = true}), options, true);
  // A step may bring up any chart, so there is no telling beforehand whether this is needed.
  if (stage.hasCharts()) surveyLesson(lesson, shots, stage);

  LessonPlayback playback(lesson, stage, consoleProgress(options));
  const std::unique_ptr<MovieWriter> writer = inTheBackground(
      [&] { return makeWriter(movie.size, movie.framesPerSecond, embeddedTextOf(lesson, stage.device())); });
  const ShotPainter painter{&lesson, &movie, &options, &stage, &playback};
  int frames = 0;
  const Stopwatch stopwatch;
  std::size_t lastStep = std::string::npos;
  for (const Shot& shot : shots) {
    playback.begin(shot);
    const bool isFirstOfStep = std::exchange(lastStep, shot.step) != shot.step;
    const double start = 1.0 * frames / movie.framesPerSecond;
    if (!shot.isPause()) {
      frames += painter.play(shot, *writer);
    } else if (shot.from >= movie.from) {
      const Picture picture = painter.pause(shot, isFirstOfStep);
      for (int frame = 0; frame < shot.seconds * movie.framesPerSecond; ++frame, ++frames)
        writer->add(picture);
      writer->addSubtitle({start, start + shot.seconds, shot.caption.text});
    }
  }
  const MovieTiming timing{frames, stopwatch.seconds()};
  writer->finish();
  return timing;
}

}  // namespace rotorlab
