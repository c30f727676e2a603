#pragma once

#include "app/render/common/layer.h"

namespace rotorlab {

std::unique_ptr<Layer> makeSolidLayer(vtkOpenGLRenderWindow& window, vtkRenderer& renderer, const Grid& grid,
                                      bool mayShare);

}  // namespace rotorlab
