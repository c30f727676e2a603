#pragma once

#include <vector>

#include "core/cardiac/cell/model/cell_model.h"

namespace rotorlab {

/// A state whose effect on the rates of its group is taken implicitly.
struct StiffState {
  std::size_t index = 0;
  bool isInChain = false;  ///< It takes a full backward Euler step, which keeps probabilities positive.
  /// Group 0 has the pools that exchange ions or charge, and all states that are not stiff. What only
  /// regulates a flux, as a channel's states do, is a group of its own. Otherwise a loop that amplifies,
  /// such as calcium-induced release, could make the step singular.
  std::size_t group = 0;
};

/// Among the states that are not `gates`: those that CellModel::decays shows to be fast, and all others of
/// their Markov chains. They are in the order of their indices.
std::vector<StiffState> stiffStatesOf(const CellModel& model, Graph& graph, const std::vector<Expr>& rates,
                                      const std::vector<bool>& gates);

/// Whether a state is a second potential behind a small resistance. It may have the form of a gate, but has
/// to step together with the first, or charge is lost.
bool isTiedToPotential(const CellModel& model, Graph& graph, const std::vector<Expr>& rates,
                       std::size_t state);

}  // namespace rotorlab
