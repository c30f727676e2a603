#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "core/simulation/snapshot.h"

// How a checkpoint's datasets are stored in HDF5, and sealed with a checksum. What they mean is in
// checkpoint.h.
namespace rotorlab {

inline constexpr int checkpointFormat = 2;

struct CheckpointFile {
  int format = checkpointFormat;
  std::map<std::string, std::string> texts;
  Snapshot run;       ///< Numbers that all runs have, such as the series.
  Snapshot snapshot;  ///< The simulation's own state, in the group "snapshot".
};

/// Writes the newest format. Throws InputError or RunError.
void writeCheckpointFile(const std::filesystem::path& file, const CheckpointFile& content);

/// Empty if the file is not a checkpoint. Throws InputError if it is a damaged one, or of a later format.
std::optional<CheckpointFile> readCheckpointFile(const std::filesystem::path& file);
/// May crash on a damaged file. See trial_reading.h.
std::optional<CheckpointFile> readCheckpointFileWithoutTrial(const std::filesystem::path& file);

}  // namespace rotorlab
