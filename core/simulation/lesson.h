#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/simulation/event.h"

namespace rotorlab {

/// A check of what the text of a step says will happen.
struct Expectation {
  std::string measure;  ///< As measureOf takes it, over the time that the step plays.
  Settings bounds;      ///< Any of "above", "below" and "is".
  bool isOfCopy = false;
  std::string origin;
};

/// One step of a lesson. The run pauses to show the text. Then the user, or the Next button, does what the
/// step names, and the run plays on.
struct LessonStep {
  std::string text;
  std::optional<Event> click;  ///< Its place is marked.
  std::string press;           ///< One of the simulation's buttons.
  Settings set;
  Settings compare;       ///< One parameter, with its value in a copy of the run.
  std::string highlight;  ///< A parameter, tool or button; else the one that the step uses.
  Settings view;
  double play = 0;
  std::vector<Expectation> expectations;
  std::string origin;
  double skip = 0;            ///< How far the run jumps ahead before the text is shown.
  std::vector<Event> events;  ///< Further ones, whose times count from the start of its playing.
  std::string picture;  ///< The name of a PNG or JPEG file, in Scenario::data once the lesson is prepared.
  /// If there are any, the text is a question. The step plays once it is answered, and then explains.
  std::vector<std::string> choices;
  std::size_t answer = 0;  ///< The right choice, from 1.
  std::string explanation;

  bool isQuestion() const { return !choices.empty(); }
};

/// The simulated time that the steps take together.
inline double durationOf(const std::vector<LessonStep>& steps) {
  double sum = 0;
  for (const LessonStep& step : steps) sum += step.skip + step.play;
  return sum;
}

}  // namespace rotorlab
