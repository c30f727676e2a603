#pragma once

#include <filesystem>
#include <string>

#include "core/support/platform.h"

namespace rotorlab {

/// One of Rotorlab's small programs: beside this one in a build, and in ../libexec/rotorlab once installed.
inline std::filesystem::path helperProgram(const std::string& name) {
  std::error_code error;
  const std::filesystem::path beside = programFolder() / name;
  return std::filesystem::exists(beside, error) ? beside : programFolder() / "../libexec/rotorlab" / name;
}

}  // namespace rotorlab
