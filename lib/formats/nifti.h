#pragma once

#include <vtkSmartPointer.h>

#include <string>
#include <vector>

#include "lib/formats/vtk_reading.h"

namespace rotorlab {

struct NiftiImage {
  /// In the file's world coordinates, with a point at the centre of each voxel and one array, "label".
  vtkSmartPointer<vtkImageData> data;
  std::string unit;  ///< "mm", "m" or "um" if the file says so; else empty.
  std::vector<std::string> notices;
};

/// Reads one volume in NIfTI-1 or NIfTI-2. Throws InputError, and may crash on a damaged file.
NiftiImage readNifti(const ReadableFile& file);

}  // namespace rotorlab
