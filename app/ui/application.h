#pragma once

#include "core/simulation/scenario.h"
#include "gpu/runtime/devices.h"

namespace rotorlab {

/// What the window opens with.
struct Launch {
  Scenario scenario;
  DeviceChoice device;
  bool mayShare = true;
  bool pausesAtEnd = false;
};

/// Comes before the QApplication is made.
void requestOpenGl();

/// Returns when the user closes the window.
void runWindow(const Launch& launch);

}  // namespace rotorlab
