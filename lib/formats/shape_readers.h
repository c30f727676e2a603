#pragma once

#include "core/cardiac/shapes/shapes.h"

// Readers of the files that give a shape. They throw InputError, naming the file.
namespace rotorlab {

/// A PNG picture. Dark or transparent is outside, red is scar, green or yellow is border zone, and
/// anything else is tissue. A grey picture with no value above 8, or above 9999 in 16 bits, holds labels. The
/// array "grey" is the brightness of each pixel, from 0 to 1.
LabelImage readMask(const std::filesystem::path& file);

/// VTK image data, .vti or legacy .vtk, with arrays on its points or its cells. Every array of one
/// component that lies where the labels do is kept by its name. What VTK marks as hidden or invalid has the
/// label 0. Or one volume in NIfTI, .nii, whose array is called "label". Either may be gzipped.
LabelImage readLabelImage(const std::filesystem::path& file, const ArrayNames& names = {});
/// May crash on a damaged file. See trial_reading.h.
LabelImage readLabelImageWithoutTrial(const std::filesystem::path& file, const ArrayNames& names = {});

/// STL, PLY or OBJ, perhaps gzipped.
Surface readSurface(const std::filesystem::path& file);

}  // namespace rotorlab
