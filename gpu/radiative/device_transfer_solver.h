#pragma once

#include "core/radiative/radiative_problem.h"
#include "core/radiative/solver/transfer_solver.h"
#include "gpu/runtime/kernel_source.h"

namespace rotorlab {

/// The upward rays come first. Throws InputError if the device lacks the precision or the memory.
std::unique_ptr<TransferSolver> makeDeviceTransferSolver(Lattice lattice, std::vector<Ray> rays,
                                                         bool doublePrecision, std::shared_ptr<Device> device,
                                                         KernelShape shape);

/// Starts a RadiativeProblem.
std::unique_ptr<Simulation> startRadiativeOnDevice(const RadiativeProblem& problem,
                                                   const Parameters& parameters,
                                                   const std::shared_ptr<Device>& device);

}  // namespace rotorlab
