#pragma once

#include "app/playback/report.h"

// The ways in which a run begins in the window. All throw InputError.
namespace rotorlab {

Opening openingOf(const Scenario& scenario, const std::shared_ptr<Device>& device);

/// The scenario of `previous` from its start, with its sliders and view, and with `changes` to
/// its parameters. Another parameter that the changes push out of its range is moved back into it.
Opening restartOf(const Opening& previous, const Settings& changes);

/// Plays `recording` to its end. Reset still goes back to the scenario of `previous`.
Opening replayOf(const Opening& previous, const Scenario& recording);

}  // namespace rotorlab
