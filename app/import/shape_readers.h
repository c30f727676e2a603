#pragma once

#include "core/tissue/shapes.h"

// All throw InputError, naming the file.
namespace rotorlab {

/// A PNG picture. Dark or transparent is outside, red is scar, green or yellow is border zone, and
/// anything else is tissue. A grey picture with no value above 8 holds labels.
LabelImage readMask(const std::filesystem::path& file);

/// VTK image data, .vti or legacy .vtk, with arrays on its points or its cells.
LabelImage readLabelImage(const std::filesystem::path& file);

/// STL, PLY or OBJ.
Surface readSurface(const std::filesystem::path& file);

}  // namespace rotorlab
