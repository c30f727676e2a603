#pragma once

#include <memory>

#include "core/cardiac/measure/recorder.h"
#include "gpu/runtime/devices.h"

namespace rotorlab {

std::unique_ptr<Recorder> makeDeviceRecorder(std::shared_ptr<Device> device);

/// The device's recorder on a GPU. A processor's fields are on the host already, so it gets the host's.
std::unique_ptr<Recorder> recorderFor(const std::shared_ptr<Device>& device);

}  // namespace rotorlab
