#pragma once

#include "lib/experiment/run_setup.h"

namespace rotorlab {

/// What the user has done since a lesson's last step, as one more step without a text.
struct RecordedStep {
  LessonStep step;             ///< Its `skip` is how long the run went on before the user's first action.
  std::size_t lastSerial = 0;  ///< The highest Event::serial that it has taken.
  /// Playing the step gives just what the user did. If not, the run has to be played again to show the step.
  bool isExact = true;
};

/// Where the run was when the steps so far had been played.
struct StepStart {
  double time = 0;
  std::size_t lastSerial = 0;  ///< Events up to this one belong to earlier steps.
  Settings compared;           ///< The comparison that there was, with the copy's value.
};

/// `recording` is the run up to `now`, and `compared` the comparison that it has now.
RecordedStep recordStep(const Scenario& recording, const Description& description, const StepStart& start,
                        double now, const Settings& compared);

/// What a step does, in a few words: "Stimulate; Change the view".
std::string summaryOf(const LessonStep& step, const Experiment& experiment);

}  // namespace rotorlab
