#pragma once

#include "core/simulation/scenario.h"
#include "core/support/files.h"

namespace rotorlab {

struct BenchCase {
  std::string name;
  Scenario scenario;
  std::string hostCase;  ///< A small case of the same simulation, for timing the host solver; may be empty.
  double paperSeconds = 0;
  std::shared_ptr<const ScratchFolder> files;  ///< Holds a mesh that was made for it.
  double from = 0;                             ///< Where the timing begins.
};

/// The rows of a file in resources/bench, split at its bars.
std::vector<std::vector<std::string>> benchTable(const std::string& name);

/// The cases that a word stands for. It may name a case, a list, a built-in scenario, a file, or the prefix
/// of a series such as p-objects. Throws InputError.
std::vector<std::string> casesMeantBy(const std::string& word);

/// The case of that name; or if there is none, a case made from the scenario or file of that name.
BenchCase benchCase(const std::string& name);

}  // namespace rotorlab
