#pragma once

#include "core/psystem/psystem_problem.h"
#include "core/psystem/psystem_solver.h"
#include "gpu/runtime/kernel_source.h"

namespace rotorlab::psystem {

/// `windowWords` is how much of the alphabet a membrane sorts at a time, in words of 32 objects.
std::unique_ptr<PSystemSolver> makeDeviceSolver(SolverSetup setup, std::shared_ptr<Device> device,
                                                KernelShape shape, std::size_t windowWords = 1024);

/// Starts a PSystemProblem.
std::unique_ptr<Simulation> startOnDevice(const PSystemProblem& problem, const Parameters& parameters,
                                          const std::shared_ptr<Device>& device);

}  // namespace rotorlab::psystem
