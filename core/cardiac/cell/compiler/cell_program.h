#pragma once

#include <cstdint>
#include <vector>

#include "core/cardiac/cell/model/cell_model.h"

namespace rotorlab {

enum class Scheme : std::uint8_t { RushLarsen, Euler };

/// In tissue the model's own pacing is off: stimuli come from events.
enum class Surroundings : std::uint8_t { Alone, Tissue };

/// One time step of a cell model, as expressions.
struct CellProgram {
  Graph graph;
  std::vector<Expr> next;   ///< The value of each state after the step, without diffusion.
  std::vector<bool> gates;  ///< Which states take the Rush-Larsen step.
  PotentialScale potential;
  Expr explicitPotential = noExpr;  ///< The potential after a forward Euler step.
  /// The potential is tied to another so tightly that the two step implicitly. Its own currents then set no
  /// limit to the step, but diffusion is stable only at half the usual one.
  bool hasImplicitPotential = false;

  bool uses(Op op, std::size_t index = 0) const;
};

/// A gate is a state y with dy/dt = a + b y, where a and b depend on the potential alone. If the potential is
/// held constant, its step is exact (Rush and Larsen 1978). The states that CellModel::decays shows to be
/// stiff take one linearly implicit step together, and pass their changes on to the states that they act on.
/// All other states take forward Euler steps.
CellProgram compileCell(const CellModel& model, Scheme scheme, Surroundings surroundings);

/// The rates with the model's own pacing switched off. They are added to `graph`, which must be a copy of the
/// model's graph.
std::vector<Expr> unpacedRates(const CellModel& model, Graph& graph);

}  // namespace rotorlab
