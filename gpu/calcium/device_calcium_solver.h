#pragma once

#include "core/calcium/calcium_problem.h"
#include "core/calcium/calcium_solver.h"
#include "gpu/runtime/kernel_source.h"

namespace rotorlab {

/// Throws InputError, before it allocates, if the device lacks the precision or the memory.
std::unique_ptr<CalciumSolver> makeDeviceCalciumSolver(std::shared_ptr<const Discretisation> nodes,
                                                       const Chemistry& chemistry, bool doublePrecision,
                                                       std::shared_ptr<Device> device, KernelShape shape);

/// Starts a CalciumProblem.
std::unique_ptr<Simulation> startCalciumOnDevice(const CalciumProblem& problem, const Parameters& parameters,
                                                 const std::shared_ptr<Device>& device);

}  // namespace rotorlab
