#pragma once

#include "core/cardiac/cell/compiler/cell_program.h"

namespace rotorlab {

/// Rewrites the step with fewer operations, for a GPU that computes every term and uses no tables.
/// Exponentials with the same slope in the potential share one exp2 call, division by an exponential becomes
/// multiplication, literal factors are gathered, and a gate's weight is applied once.
CellProgram optimisedForGpu(CellProgram program);

}  // namespace rotorlab
