#pragma once

#include <filesystem>
#include <set>

#include "lib/experiment/run_setup.h"
#include "lib/experiment/session.h"
#include "lib/results/json.h"

namespace rotorlab {

// Ways to save a Session at its present moment. All throw InputError or RunError.

/// What summary.json would hold.
Json summaryJson(Session& session);

/// Writes a results folder with every field, and returns the names of its files. The copy in a comparison
/// goes into the subfolder "copy".
std::vector<std::string> saveResults(Session& session, const std::filesystem::path& path);

/// `view` replaces the scenario's own, if it is given.
void saveCheckpoint(Session& session, const std::filesystem::path& file,
                    const std::optional<Settings>& view = {});

/// Writes a scenario together with the files that it uses, and the comments of the file that it came from.
/// Returns advice to append to a message if some of them are too large and stay linked; or else nothing.
std::string saveScenario(const Scenario& scenario, const std::filesystem::path& file);

/// The same for Session::recording(), as File > Save Scenario does. A lesson stays a lesson, and the file
/// that the run came from loses nothing by being replaced.
///
/// `seenChecksums` are those of the files that the user has opened or saved here, and this call adds to them.
/// Any other file is backed up before it is replaced, since it may have been edited elsewhere.
std::string saveRecording(Scenario recording, const RunSetup& setup, const std::filesystem::path& file,
                          std::set<std::string>& seenChecksums);

/// Nearly the same text, for a file that is written often: shapes and cubes stay on disk, and nothing is
/// refused.
std::string textForRecovery(Scenario recording, const RunSetup& setup);

}  // namespace rotorlab
