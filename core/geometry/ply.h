#pragma once

#include <string_view>

#include "core/geometry/surface.h"

namespace rotorlab {

/// Reads a PLY file, text or binary. VTK's reader is not used because it crashes on one that is cut
/// short. Throws InputError, naming `origin`.
Surface parsePly(std::string_view bytes, const std::string& origin);

}  // namespace rotorlab
