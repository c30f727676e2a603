#pragma once

#include "app/window/application.h"

namespace rotorlab {

struct WindowFigures {
  double framesPerSecond = 0;
  double updatesPerSecond = 0;
  double timePerSecond = 0;     ///< Simulated.
  double secondsToMove = 0;     ///< From making the window to its second frame.
  double secondsToGoBack = 0;   ///< The worst of a few jumps on the timeline.
  double secondsToAnswer = 0;   ///< The median, from a click to the frame that shows it; 0 if none was tried.
  double secondsToPresent = 0;  ///< Of each frame: what Qt and the display take once the scene is drawn.
  double pausedLoad = 0;        ///< Processor time over real time.
  bool isShared = false;
};

/// Opens the real window for a few seconds. Throws RunError.
WindowFigures tryWindow(const Launch& launch);

}  // namespace rotorlab
