#pragma once

#include <string_view>

#include "core/geometry/surface.h"

// Surfaces in OBJ and in the text form of STL. VTK's readers take "3,5" for 3 without a word, and refuse
// corners such as "1//". These take decoded text, and throw InputError, naming `origin` and the line.
namespace rotorlab {

Surface parseObj(std::string_view text, const std::string& origin);
Surface parseTextStl(std::string_view text, const std::string& origin);

}  // namespace rotorlab
