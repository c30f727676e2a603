#pragma once

#include <filesystem>

#include "lib/formats/mesh/mesh_builder.h"

namespace rotorlab {

/// The points and triangles that readSurface() gives, open or closed, and the properties in a PLY file.
/// Throws InputError.
void readSurfaceMesh(const std::filesystem::path& file, MeshBuilder& builder);

}  // namespace rotorlab
