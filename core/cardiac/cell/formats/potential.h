#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/cardiac/cell/model/cell_model.h"

// Brings a model's potential into the form that the solvers need: the first state, with a known scale.
namespace rotorlab {

/// The value of an expression in the initial state, but with this value of the first state.
double valueAtStart(const CellModel& model, Expr expr, double first);

/// The scale of the first state. `candidates` are variables that may give it in mV. If the state's own unit
/// has to be overruled, the model's notices are told.
PotentialScale scaleOfPotential(CellModel& model, const std::vector<Expr>& candidates);

/// Changes variables, so that a potential which is computed from the states, such as charge over capacitance,
/// becomes the first state. It replaces a state in which it is linear, and false is returned if there is
/// none. `formulas` are rewritten in the new states too.
bool makePotentialAState(CellModel& model, Expr formula, CellVariable potential,
                         std::map<std::string, Expr>& formulas);

}  // namespace rotorlab
