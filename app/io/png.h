#pragma once

#include <string>

#include "app/scene/frame.h"

namespace rotorlab {

/// The bytes of a PNG file.
std::string encodePng(const Picture& picture);

}  // namespace rotorlab
