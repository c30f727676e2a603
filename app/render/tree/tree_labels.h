#pragma once

#include "app/render/common/canvas.h"
#include "app/render/tree/tree_camera.h"

namespace rotorlab {

/// The captions that have room, and the outline or the lineage of the picked compartment. The canvas's
/// viewport is the camera's frame.
void drawTreeLabels(Canvas& canvas, const TreeCamera& camera, const Tree& tree, double scale);

/// The steps of a pedigree's rows, to the left of the frame.
void drawStepAxis(Canvas& canvas, const TreeCamera& camera, const Pedigree& pedigree, double scale);

}  // namespace rotorlab
