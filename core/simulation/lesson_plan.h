#pragma once

#include <vector>

#include "core/simulation/experiment.h"

namespace rotorlab {

/// Spells the step's names as declared, and fills in its defaults. Throws InputError.
void checkStep(const Experiment& experiment, LessonStep& step);

/// The keys of everything that a step can highlight or the simple view can offer.
std::vector<std::string> controlsOf(const Experiment& experiment);

/// The bytes of a picture for a step. Throws InputError, at `origin`, unless it is a PNG or a JPEG of a size
/// that a lesson can carry.
std::shared_ptr<const std::string> readLessonPicture(const std::filesystem::path& file,
                                                     const std::string& origin);

/// Reads the steps' pictures into the scenario's data, so that saving embeds them. Throws InputError.
void attachPictures(Scenario& scenario);

/// The events of a checked step, without its comparison. Their times count from the start of the step.
std::vector<Event> eventsOf(const LessonStep& step, const Description& description);

/// The scenario with all the steps of its lesson done, each as soon as the one before has played.
Scenario withStepsDone(const Experiment& experiment);

/// Turns the recording of a lesson back into the lesson: its steps return, and the events that they posted
/// go. The user's own events stay. Throws InputError if the steps do not suit the experiment any more.
Scenario withStepsUndone(Scenario recording, const Experiment& experiment);

}  // namespace rotorlab
