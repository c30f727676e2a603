#pragma once

#include <span>

#include "core/mesh/mesh.h"
#include "core/simulation/scenario.h"

// Turns what a script gives into the library's types. Calls throw InputError.
namespace rotorlab::python {

using Values = std::map<std::string, Value>;
/// The bytes of files that are on no disk, by the names that parameters give them.
using HeldFiles = std::map<std::string, std::string>;

Settings settingsFrom(const Values& values);

/// As the command line makes it of a name or a path, --set and --until. `subject` may be one of `files`.
Scenario scenarioFrom(const std::string& subject, const Values& changes, const HeldFiles& files,
                      std::optional<double> until);

/// The bytes of a .vtu file. There are three numbers for each point, and four for each element, with -1 for
/// the corners that it lacks.
std::string meshFileFrom(std::span<const double> points, std::span<const std::int32_t> corners,
                         const std::vector<MeshArray>& arrays);

}  // namespace rotorlab::python
