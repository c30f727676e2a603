#pragma once

#include <functional>
#include <memory>

#include "app/render/colour/colours.h"

class vtkOpenGLRenderWindow;
class vtkOpenGLState;
class vtkRenderer;

namespace rotorlab {

/// VTK's mappers cannot draw from buffers that OpenCL fills, so this lets us draw in a renderer ourselves.
class CustomDrawing {
 public:
  /// `draw` finds blending on and the colours in texture unit 1. What it changes through the state is put
  /// back.
  CustomDrawing(vtkOpenGLRenderWindow& window, vtkRenderer& renderer,
                std::function<void(vtkOpenGLState&)> draw);
  CustomDrawing(const CustomDrawing&) = delete;
  CustomDrawing& operator=(const CustomDrawing&) = delete;
  ~CustomDrawing();

  void setColours(const std::vector<Colour>& colours) const;

  /// Call it after any use of a GlProgram, since VTK assumes that its own last program is still bound.
  void giveBack() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace rotorlab
