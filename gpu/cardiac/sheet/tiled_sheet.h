#pragma once

#include "core/cardiac/stepping/tissue_solver.h"
#include "gpu/runtime/kernel_source.h"

namespace rotorlab {

/// Whether this is a sheet with plain edges, one kind of cell and one diffusion tensor. It may have any scar,
/// and any factors on the cell's constants.
bool isPlainSheet(const TissueSetup& setup, const Coupling& coupling);

/// The fastest way to step a plain sheet on one device. It stores no weights, and on a GPU it takes several
/// steps for each pass over memory.
std::unique_ptr<TissueSolver> makeTiledSheet(std::shared_ptr<const TissueSetup> setup,
                                             std::shared_ptr<Device> device, KernelShape shape);

}  // namespace rotorlab
