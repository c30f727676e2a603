#include "app/cli/common/lesson_movie.h"

#include <fmt/core.h>
#include <algorithm>
#include <glm/glm.hpp>
#include "app/cli/common/offscreen_renderer.h"
#include "app/export/background_writer.h"
#include "app/export/composition.h"
#include "app/playback/reporter.h"
#include "core/simulation/lesson_plan.h"
#include "core/support/platform.h"
#include "core/support/stopwatch.h"
#include "lib/catalog/simulations.h"
#include "lib/lesson/lesson_check.h"

namespace rotorlab {

namespace {

/// Plays the shots of a lesson on a stage, from a session of its own.
class LessonPlayback {
 public:
  LessonPlayback(const Experiment& lesson, OffscreenStage& stage, std::shared_ptr<RunObserver> observer)
      : lesson_(&lesson), stage_(&stage), observer_(std::move(observer)), session_(lesson, stage.device()) {}

  /// Goes to the start of a shot. A step is done after the pause for its text.
  void begin(const Shot& shot) {
    const std::vector<LessonStep>& steps = lesson_->scenario.steps;
    const bool isFirstOfStep = std::exchange(lastStep_, shot.step) != shot.step;
    for (; stepsDone_ < shot.step + (isFirstOfStep ? 0 : 1); ++stepsDone_) {
      applyStep(steps[stepsDone_], session_);
      session_.catchUp();
    }
    reporter_.markAllStale();
    advanceTo(session_.clock().tickAt(shot.from), shot.view);
  }

  void advanceTo(Tick tick, const View& view) {
    if (interrupted()) throw RunError("Interrupted.");
    session_.advanceTo(tick);
    Report report;
    reporter_.markFrameStale();
    reporter_.look(session_, view, false, report);
    for (const Notice& notice : report.notices) observer_->notice(notice.text);
    observer_->progress(session_.run(), session_.clock().tickAt(durationOf(lesson_->scenario.steps)));
    stage_->take(report.updates, report.samplesStartAnew, view, session_.run(),
                 session_.copy() != nullptr ? &session_.copy()->run() : nullptr);
  }

  Session& session() { return session_; }

 private:
  const Experiment* lesson_;
  OffscreenStage* stage_;
  std::shared_ptr<RunObserver> observer_;
  Session session_;
  Reporter reporter_;
  std::size_t stepsDone_ = 0;
  std::size_t lastStep_ = std::string::npos;
};

void surveyLesson(const Experiment& lesson, const std::vector<Shot>& shots, OffscreenStage& stage) {
  constexpr Tick looks = 10;
  LessonPlayback trial(lesson, stage, std::make_shared<RunObserver>());
  const Clock& clock = lesson.description().clock;
  for (const Shot& shot : shots) {
    trial.begin(shot);
    const Tick first = clock.tickAt(shot.from);
    for (Tick look = 1; look <= (shot.isPause() ? 1 : looks); ++look) {
      trial.advanceTo(first + (clock.tickAt(shot.until) - first) * look / looks, shot.view);
      stage.surveyCharts();
    }
  }
}

/// Writes the frames of shots, and counts them.
struct ShotWriter {
  const Experiment* lesson;
  const MovieSettings* movie;
  const Options* options;
  OffscreenStage* stage;
  LessonPlayback* playback;
  MovieWriter* writer;
  int frames = 0;

  void pause(const Shot& shot, bool showsCue) {
    RenderSettings settings{.view = cameraPathOf(*lesson, shot.view, *options, movie->from).viewAt(shot.from),
                            .size = movie->size};
    if (showsCue) settings.cues = cuesOf(lesson->scenario.steps[shot.step], lesson->description(), "");
    const Picture picture = stage->picture(settings, &shot.caption);
    for (int frame = 0; frame < shot.seconds * movie->framesPerSecond; ++frame, ++frames)
      writer->add(picture);
  }

  void play(const Shot& shot) {
    const Description& description = lesson->description();
    const Clock& clock = description.clock;
    const MoviePace pace(clock, shot.view.speed, movie->framesPerSecond);
    const CameraPath camera = cameraPathOf(*lesson, shot.view, *options, movie->from);
    const Tick last = clock.tickAt(std::min(shot.until, movie->until));
    for (Tick tick = clock.tickAt(std::max(shot.from, movie->from));
         tick < last && !playback->session().isOver();) {
      tick = std::min(tick + pace.stride, last);
      playback->advanceTo(tick, shot.view);
      const double time = clock.timeAt(tick);
      for (int hold = 0; hold < pace.holds; ++hold, ++frames) {
        writer->add(
            stage->picture({.view = camera.viewAt(time),
                            .size = movie->size,
                            .phase = glm::smoothstep(0.0, 0.7 * pace.holds, hold + 1.0),
                            .cues = ripplesAt(time, rippleSeconds * shot.view.speed * clock.unitsPerSecond,
                                              playback->session().original().events(), description)},
                           &shot.caption));
      }
    }
  }
};

}  // namespace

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
  ShotWriter shotWriter{&lesson, &movie, &options, &stage, &playback, writer.get()};
  const Stopwatch stopwatch;
  std::size_t lastStep = std::string::npos;
  for (const Shot& shot : shots) {
    playback.begin(shot);
    const bool isFirstOfStep = std::exchange(lastStep, shot.step) != shot.step;
    const double start = 1.0 * shotWriter.frames / movie.framesPerSecond;
    if (!shot.isPause()) {
      shotWriter.play(shot);
      playback.advanceTo(playback.session().clock().tickAt(std::min(shot.until, movie.until)), shot.view);
    } else if (shot.from >= movie.from) {
      shotWriter.pause(shot, isFirstOfStep);
      writer->addSubtitle({start, start + shot.seconds, shot.caption.text});
    }
  }
  const MovieTiming timing{shotWriter.frames, stopwatch.seconds()};
  writer->finish();
  return timing;
}

}  // namespace rotorlab
