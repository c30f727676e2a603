#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gpu/runtime/devices.h"

namespace rotorlab {

/// What to install for each maker whose graphics are in the computer but not among the usable `devices`.
/// Empty if there is none. `cards` is where Linux lists the graphics cards.
std::string adviceOnGraphicsDrivers(const std::vector<DeviceInfo>& devices,
                                    const std::filesystem::path& cards = "/sys/class/drm");

/// Why there is no OpenCL device, and what to install.
std::string adviceWithoutDevices();

}  // namespace rotorlab
