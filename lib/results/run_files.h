#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/simulation/run.h"
#include "lib/results/results_folder.h"

namespace rotorlab {

/// Where results came from.
struct Provenance {
  std::string device;
  Scenario scenario;
  std::optional<double> seconds;  ///< How long the run took.
  std::string failure;
  std::vector<std::string> warnings;  ///< For a file that stands alone. A summary takes the run's own.

  /// For the header of a file.
  std::map<std::string, std::string> notes() const;
};

/// The content of summary.json.
Json summaryJson(Run& run, const Provenance& provenance);

/// Stages series.csv, scenario.toml and the simulation's own files, with `prefix` before their names. Throws
/// InputError or RunError.
void stageResults(Run& run, const Series& samples, const Provenance& provenance, ResultsFolder& folder,
                  const std::string& prefix = {});

/// Stages the summary of a comparison's copy. The original's then tells of the copy's warnings and failure
/// too, since it speaks for the whole folder.
void stageSummaryOfCopy(const Json& ofCopy, Json& ofOriginal, ResultsFolder& folder);

/// Writes the provenance to FILE.json, since CSV has no comment syntax that all readers skip.
void writeNotesBeside(const std::filesystem::path& file, const Provenance& provenance);

}  // namespace rotorlab
