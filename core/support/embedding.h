#pragma once

#include <filesystem>

// For a program that loads Rotorlab as a library, such as Python.
namespace rotorlab {

/// Makes helperProgram() look in this folder, since the running program is installed elsewhere. Call it
/// before any other thread uses Rotorlab.
void useHelperFolder(const std::filesystem::path& folder);

/// Sets or clears the flag that interrupted() returns. Such a program handles signals itself, and goes on
/// after one.
void setInterrupted(bool isInterrupted);

}  // namespace rotorlab
