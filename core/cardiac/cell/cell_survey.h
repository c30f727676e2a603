#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/cardiac/cell/model/cell_model.h"

namespace rotorlab {

// What a model's file does not say, found by running it. Results are kept in the cache.

/// Measures the decays of the states, and adds the annotations "sheet_dt", a step that is stable and
/// accurate, and "precision" if single is not enough. The annotation "accurate_dt" is the longest step that
/// was found accurate, whatever the file suggests, or 0 if none was.
void survey(CellModel& model);

/// Adds a notice, which begins with `cell`, if Rush-Larsen steps of this length change the duration of a beat
/// by more than 1 % from the adaptive solver's, or if that cannot be checked.
void warnOfStep(const CellModel& model, std::span<const double> constants, double step,
                const std::string& cell, std::vector<std::string>& notices);

}  // namespace rotorlab
