#pragma once

#include <span>

#include "python/extension/numbers.h"
#include "python/extension/scripted_run.h"

// The variables that a run steps forwards, by the names of their fields where they have one. Calls throw
// InputError or RunError.
namespace rotorlab::python {

std::vector<std::string> stateNamesOf(Run& run);

/// A state of real numbers comes as doubles, in the order of a field's values.
Numbers readState(Run& run, const std::string& name);

/// Takes values in the order of readState(). Those of places without a node are ignored.
void writeState(ScriptedRun& scripted, const std::string& name, std::span<const double> values);

}  // namespace rotorlab::python
