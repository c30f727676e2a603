#pragma once

#include "app/render/common/canvas.h"

// What is drawn over a field, on a canvas whose viewport is the camera's frame.
namespace rotorlab {

/// The outline of what a click would touch.
struct Brush {
  Point position;
  double radius = 0;
  std::optional<Point> anchor;  ///< Where a line that is being drawn began.
};

void drawOverlay(Canvas& canvas, const Camera& camera, double scale, const Overlay& overlay);
void drawBrush(Canvas& canvas, const Camera& camera, double scale, const Brush& brush);

}  // namespace rotorlab
