#pragma once

#include "core/tissue/tissue_solver.h"
#include "gpu/cell/cell_source.h"

namespace rotorlab {

/// Splits the nodes over the device and its partners. Each runs `shape`, or else the shape that suits it.
/// Throws InputError, before it allocates, if one lacks the precision or the memory.
std::unique_ptr<TissueSolver> makeDeviceTissueSolver(const std::shared_ptr<const TissueSetup>& setup,
                                                     const std::shared_ptr<Device>& device,
                                                     std::optional<KernelShape> shape = {});

/// Starts a TissueProblem.
std::unique_ptr<Simulation> startTissueOnDevice(const Problem& problem, const Parameters& parameters,
                                                const std::shared_ptr<Device>& device);

}  // namespace rotorlab
