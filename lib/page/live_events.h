#pragma once

#include "core/simulation/experiment.h"
#include "lib/results/json.h"

namespace rotorlab {

/// The ActionData of resources/page/types.d.ts for a checked event. It is null for what only adds a
/// measurement that the page lacks.
Json liveActionOf(const Event& event, const Experiment& experiment);

/// A list of EventData. Throws InputError.
Json liveEventsOf(const std::vector<Event>& events, const Experiment& experiment);

}  // namespace rotorlab
