#pragma once

#include "core/cardiac/sheet_problem.h"
#include "core/cardiac/tissue_mask.h"

namespace rotorlab {

/// Gives every cell the model's initial state.
void writeRest(const SheetProblem& problem, SheetSolver& solver);

/// Sets the sheet up as tissue.start says. Throws RunError if the cell cannot beat a spiral's rhythm.
void writeStart(const SheetProblem& problem, const Parameters& parameters, SheetSolver& solver,
                TissueMask& mask);

}  // namespace rotorlab
