#pragma once

#include "gpu/runtime/devices.h"

// A driver may describe a sound device, and then refuse every kernel, compute nonsense, hang or crash. So the
// small program rotorlab-check-device tries a graphics card before it becomes the default.
namespace rotorlab {

/// A pass is remembered in the cache until the driver changes, so only the first call takes time. The program
/// is looked for beside this one and in ../libexec/rotorlab; without it there is no trial.
bool passesTrial(const DeviceInfo& device);

/// The trial itself, in this process. Throws RunError if the device fails it.
void runTrial(const DeviceInfo& info);

}  // namespace rotorlab
