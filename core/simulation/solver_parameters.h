#pragma once

#include "core/simulation/clock.h"
#include "core/simulation/parameter.h"

// Parameters and checks that several simulations share.
namespace rotorlab {

/// The error, in percent, above which a simulation warns that its grid is too coarse.
inline constexpr const char* acceptedErrorKey = "solver.accepted_error";

bool declareDoublePrecision(ParameterReader& reader, bool byDefault = false);

/// The clock of a simulation that counts in milliseconds.
Clock declareTicks(ParameterReader& reader);

/// The number of steps in a tick. If it differs from `before` (0 at the start), a notice is added.
int stepsPerTick(const Clock& clock, double wanted, double stable, int before,
                 std::vector<std::string>& notices);

/// Throws InputError, at `place`, if the computer has fewer bytes. `subject` is such as "120 nodes".
void requireHostMemory(const std::string& place, double bytes, const std::string& subject,
                       const std::string& remedy);

}  // namespace rotorlab
