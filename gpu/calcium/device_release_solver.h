#pragma once

#include "core/calcium/whole_cell/whole_cell_problem.h"
#include "gpu/runtime/kernel_source.h"

namespace rotorlab {

/// Throws InputError if the device lacks the precision or the memory.
std::unique_ptr<ReleaseSolver> makeDeviceReleaseSolver(const WholeCellProblem& problem, bool doublePrecision,
                                                       std::shared_ptr<Device> device, KernelShape shape);

std::unique_ptr<Simulation> startWholeCellOnDevice(const WholeCellProblem& problem,
                                                   const Parameters& parameters,
                                                   const std::shared_ptr<Device>& device);

}  // namespace rotorlab
