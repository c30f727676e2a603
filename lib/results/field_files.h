#pragma once

#include <map>

#include "core/simulation/run.h"

namespace rotorlab {

/// The extension, with its dot, of the VTK file that holds the fields of this simulation.
std::string fieldFileExtension(const Description& description);

/// The content of that file for the run's present moment. `fields` are indices into Description::fields().
std::string formatFieldFile(Run& run, const std::vector<std::size_t>& fields,
                            const std::map<std::string, std::string>& notes);

/// The field with its categories as their own numbers, if they have any.
HostField numbersOf(const FieldSample& field);

}  // namespace rotorlab
