#pragma once

#include "core/simulation/experiment.h"
#include "lib/view/view.h"

namespace rotorlab {

/// The view at the start of each step of a lesson, which starts with `first`. Throws InputError.
std::vector<View> viewsOfSteps(const std::vector<LessonStep>& steps, const View& first,
                               const Description& description);

/// The words that go with a frame of a lesson's movie. They may have emphasis.
struct Caption {
  std::string heading;
  std::string text;
  std::shared_ptr<const std::string> picture;  ///< The bytes of a PNG or JPEG file. It may be null.
};

/// A stretch of a lesson's movie: a pause in which the viewer reads, or a step that plays.
struct Shot {
  std::size_t step = 0;
  Caption caption;
  View view;
  double seconds = 0;  ///< Of the movie.
  double from = 0;     ///< These two are simulated times. They are equal in a pause.
  double until = 0;

  bool isPause() const { return from == until; }
};

/// Each step pauses for its text and then plays, and a question pauses again for its answer. `speed` replaces
/// the steps' own. Throws InputError.
std::vector<Shot> storyboardOf(const Experiment& lesson, std::optional<double> speed = {});

/// "A", "B" and so on, for the choices of a question from 0.
inline std::string letterOfChoice(std::size_t choice) {
  return {static_cast<char>('A' + choice)};
}

}  // namespace rotorlab
