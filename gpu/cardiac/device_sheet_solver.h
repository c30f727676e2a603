#pragma once

#include <memory>

#include "core/cardiac/sheet_solver.h"
#include "gpu/cell/cell_source.h"

namespace rotorlab {

/// Any device can run either shape. Throws RunError, or InputError if the device lacks the precision.
std::unique_ptr<SheetSolver> makeDeviceSheetSolver(const SheetSetup& setup, std::shared_ptr<Device> device,
                                                   KernelShape shape);

/// Starts a SheetProblem in the shape that suits the device.
std::unique_ptr<Simulation> startSheetOnDevice(const Problem& problem, const Parameters& parameters,
                                               const std::shared_ptr<Device>& device);

}  // namespace rotorlab
