#pragma once

#include <vector>

#include "core/cardiac/cell/compiler/stiff_states.h"

namespace rotorlab {

/// The increments x of a linearly implicit step, (1 - dt W) x = dt f, for the states whose rate f is not
/// noExpr. W has the columns of the Jacobian that belong to the stiff states, each times a weight. Since the
/// columns are whole within a group, the step keeps every sum that the equations keep, such as free plus
/// bound calcium. A state that no stiff state acts on gets noExpr.
std::vector<Expr> implicitIncrements(Graph& graph, const std::vector<Expr>& rates,
                                     const std::vector<StiffState>& stiff);

}  // namespace rotorlab
