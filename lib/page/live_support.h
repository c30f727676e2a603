#pragma once

#include "core/cardiac/tissue/tissue_problem.h"
#include "lib/view/view.h"

namespace rotorlab {

// What the player of a web page can run: a cardiac sheet or cable on a grid.

/// The end of a sentence that begins "because"; empty if the page can run it. Throws InputError.
std::string whyNotLive(const Experiment& experiment);

/// The rest is for experiments that it can run.
const TissueProblem& tissueOf(const Experiment& experiment);

/// The scenario's events, and those of its steps.
std::vector<Event> allEventsOf(const Experiment& experiment);

/// The scenario's comparison, if it has one, and those of its steps: each key with the copy's value.
std::vector<std::pair<std::string, std::optional<Setting>>> comparisonsOf(const Experiment& experiment);

/// The run that differs from the start in a parameter that is not live.
Experiment copyWith(const Experiment& experiment, const std::string& key, const Setting& value);

inline constexpr std::array toolsOfEveryPage = {"stimulate", "obstacle", "erase"};

/// The keys of every tool, button, slider and aid that the page could offer.
std::vector<std::string> possibleControlsOf(const Experiment& experiment);

/// Those that the scenario names, and those that its steps use. It adds a notice for any that the page lacks.
std::vector<std::string> liveControlsOf(const Experiment& experiment, std::vector<std::string>& notices);

/// The state of the main cells that a view shows, if it shows one. The potential is state 0.
std::optional<std::size_t> stateShownBy(const View& view, const Experiment& experiment);

/// A sentence for each thing that the window does and the page does not.
std::vector<std::string> differencesWhenLive(const Experiment& experiment, const std::vector<View>& views);

double estimatedTissueBytes(const Experiment& experiment);

}  // namespace rotorlab
