#pragma once

#include "core/simulation/experiment.h"
#include "gpu/runtime/devices.h"
#include "lib/view/view.h"

namespace rotorlab {

/// Checks a scenario and its views for a run without a user. The steps of a lesson become ordinary events.
/// Throws InputError.
Experiment prepareToRun(const Scenario& scenario);

/// An interactive run that is about to start, and what a restart should keep of it.
struct RunSetup {
  Experiment experiment;
  View view;
  std::shared_ptr<Device> device;  ///< Null for the host solver.
  Scenario base;                   ///< What Reset goes back to.
  Settings sliders;                ///< The live parameters that the user moved between `base` and this start.
  bool pausesAtEnd = false;
  bool plays = true;
  std::vector<Keyframe> keyframes;
  bool isEdited = false;  ///< `base` has changes that are in no file.
  std::vector<std::string> notices;
  std::string originChecksum;  ///< Of the scenario's file, when it was opened.
  /// The user's events up to this Event::serial have been made into steps of the lesson.
  std::size_t lastSerialInSteps = 0;
  bool hasRewrittenSteps = false;  ///< Since the start, so the session does not know of them.
};

// The ways in which an interactive run begins. All throw InputError.

RunSetup setupOf(const Scenario& scenario, const std::shared_ptr<Device>& device);

/// The scenario of `previous` from its start, with its sliders and view, and with `changes` to
/// its parameters. Another parameter that the changes push out of its range is moved back into it.
RunSetup restartOf(const RunSetup& previous, const Settings& changes);

/// Plays `recording` to its end. Reset still goes back to the scenario of `previous`.
RunSetup replayOf(const RunSetup& previous, const Scenario& recording);

/// Turns the recording of a lesson back into the lesson. Throws InputError if the steps do not suit the run's
/// parameters.
Scenario lessonOf(const Scenario& recording, const RunSetup& setup);

}  // namespace rotorlab
