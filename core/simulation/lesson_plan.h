#pragma once

#include <vector>

#include "core/simulation/experiment.h"

namespace rotorlab {

/// Spells the step's names as declared, and fills in its defaults. Throws InputError.
void checkStep(const Experiment& experiment, LessonStep& step);

/// The events of a checked step, without its comparison. Their times count from the start of the step.
std::vector<Event> eventsOf(const LessonStep& step, const Description& description);

/// The scenario with all the steps of its lesson done, each as soon as the one before has played.
Scenario withStepsDone(const Experiment& experiment);

/// Turns the recording of a lesson back into the lesson: its steps return, and the events that they posted
/// go. The user's own events stay. Throws InputError if the steps do not suit the experiment any more.
Scenario withStepsUndone(Scenario recording, const Experiment& experiment);

}  // namespace rotorlab
