#include "app/cli/common/lesson_playback.h"

#include "app/cli/common/offscreen_renderer.h"
#include "app/export/composition.h"
#include "core/support/platform.h"
#include "lib/lesson/lesson_check.h"

#include <algorithm>
#include <glm/glm.hpp>

namespace rotorlab {

void LessonPlayback::begin(const Shot& shot) {
  const std::vector<LessonStep>& steps = lesson_->scenario.steps;
  const bool isFirstOfStep = std::exchange(lastStep_, shot.step) != shot.step;
  for (; stepsDone_ < shot.step + (isFirstOfStep ? 0 : 1); ++stepsDone_) {
    applyStep(steps[stepsDone_], session_);
    session_.catchUp();
  }
  reporter_.markAllStale();
  advanceTo(session_.clock().tickAt(shot.from), shot.view);
}

void LessonPlayback::advanceTo(Tick tick, const View& view) {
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

Picture ShotPainter::pause(const Shot& shot, bool showsCue) const {
  RenderSettings settings{.view = cameraPathOf(*lesson, shot.view, *options, movie->from).viewAt(shot.from),
                          .size = movie->size};
  if (showsCue)
    settings.cues =
        cuesOf(lesson->scenario.steps[shot.step], lesson->description(), hasCaptions ? "" : "Click here");
  return stage->picture(settings, hasCaptions ? &shot.caption : nullptr);
}

int ShotPainter::play(const Shot& shot, MovieWriter& writer) const {
  const Description& description = lesson->description();
  const Clock& clock = description.clock;
  const MoviePace pace(clock, shot.view.speed, movie->framesPerSecond);
  const CameraPath camera = cameraPathOf(*lesson, shot.view, *options, movie->from);
  const Tick last = clock.tickAt(std::min(shot.until, movie->until));
  int frames = 0;
  for (Tick tick = clock.tickAt(std::max(shot.from, movie->from));
       tick < last && !playback->session().isOver();) {
    tick = std::min(tick + pace.stride, last);
    playback->advanceTo(tick, shot.view);
    const double time = clock.timeAt(tick);
    for (int hold = 0; hold < pace.holds; ++hold, ++frames) {
      writer.add(
          stage->picture({.view = camera.viewAt(time),
                          .size = movie->size,
                          .phase = glm::smoothstep(0.0, 0.7 * pace.holds, hold + 1.0),
                          .cues = ripplesAt(time, rippleSeconds * shot.view.speed * clock.unitsPerSecond,
                                            playback->session().original().events(), description)},
                         hasCaptions ? &shot.caption : nullptr));
    }
  }
  playback->advanceTo(last, shot.view);
  return frames;
}

}  // namespace rotorlab
