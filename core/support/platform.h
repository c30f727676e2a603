#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

// Everything in `core` that depends on the operating system.
namespace rotorlab {

/// Empty if the variable is unset or has no text.
std::optional<std::string> environmentVariable(const char* name);

/// Where files that can be made again are kept; empty if the user has no such folder.
std::filesystem::path cacheFolder();

std::size_t physicalMemoryBytes();
bool hasDisplay();
bool standardErrorIsTerminal();

/// Makes Ctrl-C and termination set a flag that long loops poll, so that they can clean up.
void catchInterrupts();
bool interrupted();

}  // namespace rotorlab
