#pragma once

#include "app/cli/common/make_movie.h"
#include "app/cli/common/offscreen_stage.h"
#include "app/playback/reporter.h"
#include "lib/experiment/batch_run.h"
#include "lib/experiment/session.h"

namespace rotorlab {

/// Plays the shots of a lesson on a stage, from a session of its own.
class LessonPlayback {
 public:
  LessonPlayback(const Experiment& lesson, OffscreenStage& stage, std::shared_ptr<RunObserver> observer)
      : lesson_(&lesson), stage_(&stage), observer_(std::move(observer)), session_(lesson, stage.device()) {}

  /// Goes to the start of a shot. A step is done after the pause for its text.
  void begin(const Shot& shot);
  void advanceTo(Tick tick, const View& view);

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

/// Plays the lesson once without drawing it, so that the stage's charts can keep their axes.
void surveyLesson(const Experiment& lesson, const std::vector<Shot>& shots, OffscreenStage& stage);

/// Draws the frames of shots.
struct ShotPainter {
  const Experiment* lesson;
  const MovieSettings* movie;
  const Options* options;
  OffscreenStage* stage;
  LessonPlayback* playback;
  bool hasCaptions = true;

  Picture pause(const Shot& shot, bool showsCue) const;
  /// Returns the number of frames.
  int play(const Shot& shot, MovieWriter& writer) const;
};

}  // namespace rotorlab
