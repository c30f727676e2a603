#pragma once

#include <memory>

#include "lib/formats/picture.h"

class vtkOpenGLRenderWindow;

namespace rotorlab {

/// A VTK window on an OpenGL context that someone else owns, and keeps current during every call.
class RenderTarget {
 public:
  /// Throws RunError if the context is older than OpenGL 3.3.
  RenderTarget();
  RenderTarget(const RenderTarget&) = delete;
  RenderTarget& operator=(const RenderTarget&) = delete;
  ~RenderTarget();

  vtkOpenGLRenderWindow& window();

  /// These draw the window's renderers. They throw RunError if the driver cannot draw so large.
  void drawInto(unsigned framebuffer, Size size);
  Picture drawPicture(Size size);

 private:
  void render(Size size);

  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace rotorlab
