#pragma once

#include <filesystem>

#include "lib/formats/mesh/mesh_builder.h"
#include "lib/formats/mesh/text_rows.h"

namespace rotorlab {

/// A .vtu or .vtp file, or a legacy .vtk file of anything but an image. Throws InputError.
void readVtkMesh(const std::filesystem::path& path, MeshBuilder& builder, const ReadingProgress& progress);

/// Only has VTK load the file, which may crash if it is damaged. See trial_reading.h.
void tryVtkMesh(const std::filesystem::path& path);

}  // namespace rotorlab
