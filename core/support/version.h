#pragma once

#include <string>

namespace rotorlab {

std::string programVersion();

}  // namespace rotorlab
