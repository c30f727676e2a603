#pragma once

#include "core/simulation/run.h"
#include "lib/results/json.h"

// What the library declares, as JSON. The keys are those of the classes in rotorlab/_declarations.py.
namespace rotorlab::python {

/// With their present values.
Json describeParameters(const Parameters& parameters);
Json describeActions(const Description& description);
Json describeButtons(const Description& description);
Json describeFields(const Description& description);

/// The field of the scenario's view, with the colours and the range in which the window would draw it.
Json describeView(Run& run);

Json describeScenarios();
Json describeDevices();

}  // namespace rotorlab::python
