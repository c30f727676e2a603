#pragma once

#include <optional>

#include "core/simulation/plot.h"
#include "lib/sweep/sweep.h"

namespace rotorlab {

/// A column for each entry that any row has.
std::string tableOf(const Sweep::Rows& rows);

/// Plots a measure as a curve against one key, or as a map against two. Empty for more keys, or values that
/// are not numbers.
std::optional<Plot> plotOf(const Sweep& sweep, const Sweep::Rows& rows, const std::string& measure);

}  // namespace rotorlab
