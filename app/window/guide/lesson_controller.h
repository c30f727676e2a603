#pragma once

#include <map>
#include "app/window/common/run_controller.h"
#include "lib/lesson/step_recording.h"

namespace rotorlab {

/// Takes the user through the steps of a lesson.
class LessonController : public QObject {
  Q_OBJECT

 public:
  /// A step waits for the user and then plays. It stays on show after that only if it is a question or the
  /// last.
  enum class Phase : std::uint8_t { Waiting, Playing, Played };

  explicit LessonController(RunController& controller);

  /// Null unless a lesson is open.
  const LessonStep* step() const { return index_ < steps().size() ? &steps()[index_] : nullptr; }
  const std::vector<LessonStep>& steps() const;
  std::size_t index() const { return index_; }
  Phase phase() const { return phase_; }
  bool isPlaying() const { return phase_ == Phase::Playing; }
  /// The answer that was given to the present question, from 1; or 0.
  std::size_t choice() const { return choice_; }
  bool canGoOn() const;
  /// The parameter, tool or button that the step is about, if any.
  std::string control() const;
  /// The click that the step is waiting for, or null.
  const Event* awaitedClick() const;
  std::vector<Marker> cues() const;

  /// Does the step for the user; or if it is playing, skips to its end; or if it has played, shows the next.
  void next();
  void back();
  void answer(std::size_t choice);
  /// These return whether the user did what the step asks for. If so, the step is played.
  bool takeClick(Point place);
  bool takePress(const std::string& command);

  // The rest is for editing and previewing.

  /// Shows a step before it plays. The steps before it are played again if need be, without being shown.
  void goTo(std::size_t index);
  /// Shows a step after it has played, or after so much of its time.
  void goToEndOf(std::size_t index, std::optional<double> playing = {});
  /// Call it when a step has changed in what it does, so that it and those after it are played afresh.
  void forgetFrom(std::size_t index);
  /// How many steps the run has behind it, and how it was after them.
  std::size_t playedCount() const { return index_ + (phase_ == Phase::Played ? 1 : 0); }
  StepStart stateAfterPlayed() const;
  View viewAfterPlayed() const { return marks_.at(playedCount()).view; }
  /// Takes the run as it is now for the end of a step that has just been recorded.
  void adoptAsEndOf(std::size_t index);
  /// Remembers the run and the lesson as they are. Calling the result brings that back.
  std::function<void()> holdPlace();

 signals:
  void changed();

 private:
  /// Goes with a bookmark of the player's, which is made when so many steps have been played.
  struct Mark {
    double time = 0;
    Settings compared;
    View view;
  };

  void markHere(std::size_t played);
  void runTo(std::size_t played);
  void enter(std::size_t index);
  void show(std::size_t index, Phase phase);

  RunController* controller_;
  std::map<std::size_t, Mark> marks_;
  std::size_t index_ = 0;
  Phase phase_ = Phase::Waiting;
  std::size_t choice_ = 0;
};

/// The comparison that the run has now, with the copy's value; empty if it has none.
Settings comparisonOf(const RunController& controller);

}  // namespace rotorlab
