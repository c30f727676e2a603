#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "core/simulation/run.h"

// A checkpoint is a run at one moment, in an HDF5 file. On the same device, the run resumes from it bit for
// bit.
namespace rotorlab {

/// `scenario` is the run's own, resolved, and `samples` are all that it has taken. Throws InputError or
/// RunError.
void writeCheckpoint(const std::filesystem::path& file, Run& run, const Scenario& scenario,
                     const Series& samples);

inline constexpr const char* checkpointRowsFolder = "checkpoint-rows";

/// Writes the checkpoints on a run's way. If each held the whole series, their cost would grow with the
/// square of the run's length. So old rows are written once, into files in `checkpointRowsFolder`, which the
/// later checkpoints name.
class CheckpointWriter {
 public:
  /// `placeOf` gives the path at which to write a file of some name. Throws InputError or RunError.
  void write(const std::string& name, Run& run, const Scenario& scenario, const Series& samples,
             const std::function<std::filesystem::path(const std::string& name)>& placeOf);

 private:
  std::vector<std::string> parts_;  ///< Their checksums.
  std::size_t rowsInParts_ = 0;
};

/// Empty if the file is not a checkpoint. Throws InputError if it is a damaged one.
std::optional<Scenario> scenarioOfCheckpoint(const std::filesystem::path& file);

/// The simulation's own state, for another run to start from. Throws InputError.
Snapshot snapshotInCheckpoint(const std::filesystem::path& file);

/// Takes a run that has just started to the checkpoint that its scenario names, and returns the samples up to
/// there. `kind` upgrades the scenario inside a checkpoint of format 1, and `device` is the name of the
/// one that goes on. Throws InputError, for example if the run's Fingerprint is not the checkpoint's.
Series resume(Run& run, const SimulationKind& kind, const std::string& device);

}  // namespace rotorlab
