#pragma once

#include <optional>
#include <set>
#include <vector>

#include "core/cardiac/cell/model/graph.h"

// Rewrites that keep the value of an expression, up to rounding.
namespace rotorlab {

/// offset + slope * x, where neither depends on x.
struct Linear {
  Expr offset = noExpr;
  Expr slope = noExpr;
};

std::optional<Linear> asLinear(Graph& graph, Expr expr, Expr variable);

/// The indices of the states that `expr` depends on.
std::set<std::size_t> statesIn(const Graph& graph, Expr expr);

/// The derivative of `expr` with respect to `variable`. A step function counts as having zero slope.
Expr derivativeOf(Graph& graph, Expr expr, Expr variable);

/// Groups the factors of each product by Level, so that all factors that depend on the potential alone form
/// one node. If that node is 0/0 at some potential, as x / (exp(x) - 1) is, a straight line replaces it from
/// `halfGap` below that potential to `halfGap` above it.
std::vector<Expr> regroupProducts(Graph& graph, const std::vector<Expr>& roots, double halfGap);

/// Turns f(if(c, a, b)) into if(c, f(a), f(b)) where f(a) and f(b) are the same in every cell.
std::vector<Expr> liftSelections(Graph& graph, const std::vector<Expr>& roots);

}  // namespace rotorlab
