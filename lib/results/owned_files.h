#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "lib/results/json.h"

// Tells the files that Rotorlab has put into a results folder from the user's.
namespace rotorlab {

inline constexpr const char* summaryName = "summary.json";
inline constexpr const char* checkpointName = "checkpoint.h5";
inline constexpr const char* fieldListName = "fields.pvd";
inline constexpr const char* fieldTableName = "fields.h5";
inline constexpr const char* scenarioName = "scenario.toml";
inline constexpr const char* copyPrefix = "copy/";

/// The value of "program" in summary.json, and the key that has the checksum of scenario.toml.
inline constexpr const char* programName = "Rotorlab";
inline constexpr const char* scenarioChecksumKey = "scenario_checksum";

/// Whether the name is that of a field at one moment, or of a checkpoint's old rows. There may be very many
/// of those, so they are known by their names and summary.json does not list them.
bool isNumberedFile(const std::string& name);

/// Whether Rotorlab wrote the scenario file, as opposed to a person.
bool isSavedScenario(const std::filesystem::path& file);

/// The names, relative to the folder, of the files that an earlier run or sweep left in it.
std::set<std::string> ownedFilesIn(const std::filesystem::path& folder);

/// What summary.json holds while a folder is being written, and keeps if the program is killed.
Json unfinishedSummary(const std::vector<std::string>& files);

}  // namespace rotorlab
