#pragma once

#include <filesystem>
#include <string>

// An MP4 file is a list of boxes. Rotorlab appends one of its own that holds the scenario, which players
// ignore.
namespace rotorlab {

/// The bytes to append to a movie.
std::string mp4BoxWith(const std::string& scenario);

/// The text of the scenario that a movie carries. Throws InputError if it has none.
std::string scenarioInMp4(const std::filesystem::path& file);

}  // namespace rotorlab
