#include "lib/results/owned_files.h"

#include <algorithm>
#include <array>
#include <map>

#include "core/support/files.h"
#include "core/support/version.h"
#include "lib/formats/checkpoint.h"

namespace rotorlab {
namespace {

std::string contentIfAny(const std::filesystem::path& file) {
  try {
    return readFile(file);
  } catch (const InputError&) {
    return {};
  }
}

/// A summary may have been edited, and what it lists will be removed.
bool staysInside(const std::filesystem::path& name) {
  return !name.empty() && name.is_relative() && std::ranges::count(name, "..") == 0;
}

/// Rotorlab 0.1 kept no list. These are the names that it wrote for the simulation of a scenario.toml.
std::set<std::string> filesOfFirstRelease(const std::string& scenario) {
  std::string names = "summary.json series.csv scenario.toml checkpoint.h5";
  for (const auto& [simulation, own] : std::map<std::string, const char*>{
           {"cardiac", " maps.vti maps.csv tips.csv tip_paths.csv space_time.csv phase_plane.csv"},
           {"calcium", " linescan_Ca_uM.csv linescan_F_over_F0.csv"},
           {"radiative", " profile.csv emergent.csv cubes.vti cubes.fits cubes.h5"}}) {
    if (lowerCase(scenario).find("\nsimulation = \"" + simulation) != std::string::npos) names += own;
  }
  std::set<std::string> onBothSides;
  for (const std::string& name : split(names, ' ')) onBothSides.insert({name, copyPrefix + name});
  return onBothSides;
}

std::set<std::string> listedFilesIn(const std::filesystem::path& folder) {
  const Json summary = Json::parse(contentIfAny(folder / summaryName), nullptr, false);
  const auto has = [&](const char* key) { return summary.contains(key); };
  if (has("program") && summary["program"] == programName && has("files")) {
    std::set<std::string> names = {summaryName};
    for (const Json& name : summary["files"]) {
      if (name.is_string() && staysInside(name.get<std::string>())) names.insert(name.get<std::string>());
    }
    // A scenario invites editing, and is the user's once it has been edited.
    if (has(scenarioChecksumKey) && summary[scenarioChecksumKey] != checksumOfFile(folder / scenarioName))
      names.erase(scenarioName);
    return names;
  }
  if (std::ranges::all_of(std::array{"version", "device", "method", "completed", "nodes"}, has))
    return filesOfFirstRelease(contentIfAny(folder / scenarioName));
  // A sweep of Rotorlab 0.1 has no summary.
  std::error_code ignored;
  const bool isSweep = std::filesystem::is_directory(folder / "runs", ignored) &&
                       contentIfAny(folder / "sweep.csv").find(",failure") != std::string::npos;
  return isSweep ? std::set<std::string>{"sweep.csv", "sweep.png", scenarioName} : std::set<std::string>();
}

}  // namespace

bool isNumberedFile(const std::string& name) {
  const std::filesystem::path path = name.starts_with(copyPrefix) ? name.substr(name.find('/') + 1) : name;
  const std::string stem = path.stem().string();
  const auto isMadeOf = [&](const char* digits) {
    return stem.size() >= 8 && stem.find_first_not_of(digits) == std::string::npos;
  };
  if (path.parent_path() == "fields") return isMadeOf("0123456789") && extensionOf(path).starts_with(".vt");
  return path.parent_path() == checkpointRowsFolder && isMadeOf("0123456789abcdef") &&
         path.extension() == ".bin";
}

bool isSavedScenario(const std::filesystem::path& file) {
  return contentIfAny(file).find("\nsaved_by = \"Rotorlab") != std::string::npos;
}

std::set<std::string> ownedFilesIn(const std::filesystem::path& folder) {
  std::set<std::string> names = listedFilesIn(folder);
  std::error_code ignored;
  for (const std::string side : {"", copyPrefix}) {
    // A run of Rotorlab 0.1 that was killed has left fields, but no summary.
    const bool hasFields =
        names.contains(side + fieldListName) ||
        contentIfAny(folder / side / fieldListName).find(R"(part="0" file="fields/0)") != std::string::npos;
    if (hasFields) names.insert(side + fieldListName);
    for (const char* subfolder : {"fields", checkpointRowsFolder}) {
      if (!hasFields && subfolder != std::string_view(checkpointRowsFolder)) continue;
      for (const auto& entry : std::filesystem::directory_iterator(folder / side / subfolder, ignored)) {
        const std::string name = side + subfolder + "/" + entry.path().filename().string();
        if (isNumberedFile(name)) names.insert(name);
      }
    }
  }
  if (!isSavedScenario(folder / scenarioName)) names.erase(scenarioName);
  std::erase_if(names,
                [&](const std::string& name) { return !std::filesystem::exists(folder / name, ignored); });
  return names;
}

Json unfinishedSummary(const std::vector<std::string>& files) {
  return {{"program", programName},
          {"version", programVersion()},
          {"completed", false},
          {"failure", "The run is still going, or it was stopped before all its results were written."},
          {"warnings", Json::array()},
          {"files", files}};
}

}  // namespace rotorlab
