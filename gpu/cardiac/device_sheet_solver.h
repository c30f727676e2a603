#pragma once

#include <memory>

#include "gpu/cardiac/sheet_program.h"
#include "gpu/runtime/devices.h"

namespace rotorlab {

/// Any device can run either shape. Throws RunError, or InputError if the device lacks the precision.
std::unique_ptr<SheetSolver> makeDeviceSheetSolver(const SheetSetup& setup, std::shared_ptr<Device> device,
                                                   KernelShape shape);

/// Starts a SheetProblem in the shape that suits the device.
std::unique_ptr<Simulation> startSheetOnDevice(const Problem& problem, const Parameters& parameters,
                                               const std::shared_ptr<Device>& device);

}  // namespace rotorlab
