#pragma once

#include <cstdint>
#include <vector>

#include "core/cell/cell_model.h"

namespace rotorlab {

enum class Scheme : std::uint8_t { RushLarsen, Euler };

/// In tissue the model's own pacing is off: stimuli come from events.
enum class Surroundings : std::uint8_t { Alone, Tissue };

/// One time step of a cell model, as expressions.
struct CellProgram {
  Graph graph;
  std::vector<Expr> next;   ///< Each state after the step, diffusion aside.
  std::vector<bool> gates;  ///< Which states take the Rush-Larsen step.
  PotentialScale potential;

  bool uses(Op op, std::size_t index = 0) const;
};

/// A gate is a state y with dy/dt = a + b y, where a and b depend on the potential alone. With the
/// potential held, its step is exact (Rush and Larsen 1978). Other states take a forward Euler step.
/// Throws InputError if a model that depends on time is put in tissue.
CellProgram compileCell(const CellModel& model, Scheme scheme, Surroundings surroundings);

}  // namespace rotorlab
