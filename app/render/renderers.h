#pragma once

#include <functional>

#include "app/render/common/layer.h"

namespace rotorlab {

/// How one kind of output with fields is drawn, and how the mouse finds its way round it.
struct Renderer {
  /// Needs a current OpenGL context.
  std::function<std::unique_ptr<Layer>(vtkOpenGLRenderWindow& window, vtkRenderer& target, bool mayShare)>
      makeLayer;
  /// `scale` is the number of device pixels to a logical one.
  std::function<std::unique_ptr<Camera>(const Frame& frame, const View& view, Size picture, double scale)>
      makeCamera;
  /// The longest side of what is drawn, in its own unit. It is 0 if clicks name things instead of places, and
  /// then neither the brush nor clicks are marked.
  double extent = 0;
  std::string unit;
  bool isWide = false;  ///< What is drawn is a strip, which leaves room under it and none beside it.
};

/// The one place that chooses a renderer for the output that is the scene.
Renderer rendererFor(const Description& description);

}  // namespace rotorlab
