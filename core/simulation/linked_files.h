#pragma once

#include <filesystem>
#include <string>

#include "core/simulation/scenario.h"

namespace rotorlab {

// Files that libraries read by their path: shapes, meshes and cubes.

/// Where to read the file that a declared parameter names, whether it is on disk or in the scenario.
std::filesystem::path locateFile(ParameterReader& reader, Scenario& scenario, const std::string& key);

/// How many bytes of such files are embedded in a scenario file, and in a picture or movie.
inline constexpr std::size_t roomInScenario = std::size_t{40} << 20;
inline constexpr std::size_t roomInPicture = std::size_t{4} << 20;

/// Embeds as many of a resolved scenario's linked files as fit in `room`. The others stay in
/// Scenario::linked.
Scenario selfContained(Scenario scenario, std::size_t room = roomInScenario);

/// Names the files that selfContained() could not embed, as text to append to a message. Empty if there are
/// none.
std::string adviceOnLinks(const Scenario& scenario);

/// The files on disk that a prepared scenario may have been read from, its own among them.
std::vector<std::filesystem::path> inputsOf(const Scenario& scenario);
/// Throws InputError if `output` is one of those.
void refuseToOverwriteInput(const Scenario& scenario, const std::filesystem::path& output);

}  // namespace rotorlab
