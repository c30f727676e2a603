#pragma once

#include "core/cardiac/stepping/tissue_solver.h"
#include "core/cardiac/tissue/tissue_problem.h"
#include "gpu/cardiac/cell/cell_source.h"

namespace rotorlab {

/// Steps a plain sheet on one device in tiles, and splits any other tissue over the device and its partners.
/// Each runs `shape`, or else the shape that suits it. The factory throws InputError, before it allocates, if
/// a device lacks the precision or the memory.
SolverFactory deviceTissueSolver(std::shared_ptr<const TissueSetup> setup, std::shared_ptr<Device> device,
                                 std::optional<KernelShape> shape = {});

/// Starts a TissueProblem.
std::unique_ptr<Simulation> startTissueOnDevice(const TissueProblem& problem, const Parameters& parameters,
                                                const std::shared_ptr<Device>& device);

}  // namespace rotorlab
