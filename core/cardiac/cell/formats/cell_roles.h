#pragma once

#include <map>

#include <optional>
#include "core/cardiac/cell/formats/mmt_document.h"

namespace rotorlab {

// Guesses which variables are the potential, the stimulus and the currents, for files that do not say.

/// The size of a unit such as "ms" or "V (0.001)" in seconds or volts. Empty if it is not a multiple of
/// `base`.
std::optional<double> sizeOfUnit(const std::string& unit, const std::string& base);

bool isMarkedAsPotential(const MmtVariable& variable);

/// A score for how much a state looks like the membrane potential. A state that scores below 2 is not taken
/// for it.
double likenessToPotential(const MmtVariable& state, double initial);

bool isNamedLikeACurrent(const std::string& name);

/// The named currents whose sum drives the potential. `values` has every variable but the states.
std::vector<std::string> currentsOf(const CellModel& model, const std::map<std::string, Expr>& values);

}  // namespace rotorlab
