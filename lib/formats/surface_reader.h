#pragma once

#include <filesystem>

#include "lib/formats/ply.h"

namespace rotorlab {

/// What readSurface() starts from: all the triangles of an STL, PLY or OBJ file, repeated ones included.
/// `properties`, unless null, receives those of a PLY file. Throws InputError.
Surface readSurfaceAsWritten(const std::filesystem::path& file, std::vector<MeshArray>* properties);

}  // namespace rotorlab
