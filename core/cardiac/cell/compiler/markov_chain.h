#pragma once

#include <vector>

#include "core/cardiac/cell/model/graph.h"

namespace rotorlab {

/// States that feed each other, with rates that are linear in all of them.
using MarkovChain = std::vector<std::size_t>;

/// Finds the Markov chains among the states in `candidates`.
std::vector<MarkovChain> findChains(Graph& graph, const std::vector<Expr>& rates,
                                    std::vector<std::size_t> candidates);

}  // namespace rotorlab
