#pragma once

#include <string_view>

#include "core/geometry/surface.h"
#include "core/mesh/mesh.h"

namespace rotorlab {

/// Reads a PLY file, text or binary. Throws InputError, naming `origin`.
///
/// The libraries are not sound enough. VTK's reader takes a damaged number for 0 and "9,1" for 9, and crashes
/// on a file that is cut short. Assimp accepts such a file without a word. Both round coordinates to single
/// precision.
Surface parsePly(std::string_view bytes, const std::string& origin);
/// `properties`, unless null, receives the other numbers that each vertex or each triangle has.
Surface parsePly(std::string_view bytes, const std::string& origin, std::vector<MeshArray>* properties);

}  // namespace rotorlab
