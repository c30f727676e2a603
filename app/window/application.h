#pragma once

#include <memory>
#include "core/simulation/scenario.h"
#include "gpu/runtime/devices.h"

namespace rotorlab {

/// What the window opens with.
struct Launch {
  Scenario scenario;
  DeviceChoice device;
  bool mayShare = true;
  bool pausesAtEnd = false;
  bool remembers = false;  ///< Keeps its layout and theme, and recovers unsaved work after a crash.
  std::string
      shapeToPreview;  ///< A file that is offered in place of the scenario, as if it had been dropped.
};

/// Call it before the QApplication is made.
void requestOpenGl();

/// Returns when the user closes the window.
void runWindow(const Launch& launch);

/// Makes a QApplication, or returns null if there is one already. Throws RunError.
std::shared_ptr<void> startWidgets();
/// The same without a display, for drawing titles and charts.
std::shared_ptr<void> startWidgetsWithoutDisplay();

}  // namespace rotorlab
