#pragma once

#include "app/render/common/layer.h"

namespace rotorlab {

std::unique_ptr<Layer> makeTreeLayer(vtkOpenGLRenderWindow& window, vtkRenderer& renderer, bool mayShare);

}  // namespace rotorlab
