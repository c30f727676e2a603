#pragma once

#include <string>

namespace rotorlab {

/// The versions and devices that a bug report needs. `openGl` describes the context that draws.
std::string systemReport(const std::string& openGl);

}  // namespace rotorlab
