#pragma once

#include <filesystem>
#include <string>

namespace rotorlab {

/// One of Rotorlab's small programs: beside this one in a build, and in ../libexec/rotorlab once installed.
std::filesystem::path helperProgram(const std::string& name);

}  // namespace rotorlab
