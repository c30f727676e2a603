#include "lib/results/results_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/support/files.h"
#include "lib/formats/checkpoint.h"
#include "lib/results/owned_files.h"

namespace rotorlab {
namespace {

namespace fs = std::filesystem;

constexpr const char* lockName = ".rotorlab-lock";
constexpr const char* stagingName = ".rotorlab-unfinished";

fs::path made(const fs::path& folder) {
  makeFolder(folder);
  return folder;
}

bool isThere(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(file, ignored));
}

void moveFile(const fs::path& from, const fs::path& to) {
  makeFolder(to.parent_path());
  std::error_code error;
  fs::rename(from, to, error);
  // A subfolder may be a link to another disk, as "fields" often is on a cluster.
  if (error == std::errc::cross_device_link) {
    PendingFile copy(to);
    if (fs::copy_file(from, copy.temporaryPath(), fs::copy_options::overwrite_existing, error)) {
      copy.commit();
      fs::remove(from, error);
    }
  }
  if (error) throw RunError(fmt::format("{}: cannot be written: {}.", to.string(), error.message()));
}

/// Also removes the subfolders that this leaves empty.
void removeFile(const fs::path& folder, const std::string& name) {
  std::error_code error;
  if (fs::is_directory(folder / name, error)) return;
  fs::remove(folder / name, error);
  if (error)
    throw RunError(fmt::format("{}: cannot be removed: {}.", (folder / name).string(), error.message()));
  for (fs::path above = fs::path(name).parent_path(); !above.empty(); above = above.parent_path()) {
    if (fs::is_symlink(folder / above, error) || !fs::remove(folder / above, error)) return;
  }
}

std::vector<std::string> listed(std::set<std::string> names) {
  std::erase_if(names, isNumberedFile);
  return {names.begin(), names.end()};
}

}  // namespace

ResultsFolder::ResultsFolder(fs::path folder, std::vector<fs::path> inputs, Listener listener)
    : folder_(std::move(folder)),
      inputs_(std::move(inputs)),
      listener_(std::move(listener)),
      lock_(made(folder_) / lockName) {
  if (lock_.state() == FileLock::State::Taken)
    throw InputError(folder_.string(),
                     "another run is writing into this folder. Wait for it, or choose another folder.");
  if (lock_.state() == FileLock::State::Unsupported)
    warn(folder_.string() + " is on a file system without locks. See that no other run writes into it.");
  std::error_code ignored;
  fs::remove_all(folder_ / stagingName, ignored);
  stale_ = ownedFilesIn(folder_);
}

ResultsFolder::~ResultsFolder() {
  std::error_code ignored;
  fs::remove_all(folder_ / stagingName, ignored);
}

void ResultsFolder::continueRun() {
  // A checkpoint that the user has put here is not of the folder's run. A killed run of Rotorlab 0.1 has left
  // no summary that would tell.
  const bool isSameRun = stale_.contains(checkpointName) || !stale_.contains(summaryName);
  for (const std::string& name : std::set(stale_)) {
    const bool isProgress = isNumberedFile(name) || name.ends_with(checkpointName) ||
                            name.ends_with(fieldListName) || name.ends_with(fieldTableName);
    if ((isSameRun && isProgress) || name.starts_with(checkpointRowsFolder))
      ours_.insert(stale_.extract(name));
  }
  std::erase_if(inputs_, [&](const fs::path& input) { return isSameFile(input, folder_ / checkpointName); });
}

std::vector<std::string> ResultsFolder::filesIn(const std::string& subfolder) const {
  std::vector<std::string> names;
  std::ranges::copy_if(ours_, std::back_inserter(names),
                       [&](const std::string& name) { return name.starts_with(subfolder + "/"); });
  return names;
}

fs::path ResultsFolder::stage(const std::string& name) {
  if (std::ranges::count(staged_, name) == 0) staged_.push_back(name);
  discarded_.erase(name);
  fs::path file = folder_ / stagingName / name;
  makeFolder(file.parent_path());
  return file;
}

bool ResultsFolder::isInput(const std::string& name) const {
  return std::ranges::any_of(inputs_,
                             [&](const fs::path& input) { return isSameFile(input, folder_ / name); });
}

std::string ResultsFolder::destinationOf(const std::string& name) {
  const fs::path file = folder_ / name;
  const bool isWrittenByHand = file.extension() == ".toml" && isThere(file) && !isSavedScenario(file);
  if (!isWrittenByHand && !isInput(name)) return name;
  if (checksumOfFile(file) == checksumOfFile(folder_ / stagingName / name)) return name;
  fs::path other = name;
  other.replace_filename(other.stem().string() + "-as-run" + other.extension().string());
  while (isInput(other.string()))
    other.replace_filename(other.stem().string() + "-again" + other.extension().string());
  stale_.erase(name);
  warn(fmt::format("{} is {}, so it stays as it is. This run's own is {}.", file.string(),
                   isInput(name) ? "an input" : "not Rotorlab's", other.string()));
  return other.string();
}

void ResultsFolder::moveAsideIfForeign(const std::string& name) {
  if (ours_.contains(name) || stale_.contains(name) || !isThere(folder_ / name) || isInput(name)) return;
  const fs::path kept = unusedBackupOf(folder_ / name);
  moveFile(folder_ / name, kept);
  warn(fmt::format("{} was not as a run in that folder had left it, so it is kept as {}.",
                   (folder_ / name).string(), kept.filename().string()));
}

void ResultsFolder::warn(const std::string& warning) {
  if (std::ranges::count(warnings_, warning) > 0) return;
  warnings_.push_back(warning);
  if (listener_) listener_(warning);
}

void ResultsFolder::writeSummary(const Json& summary) {
  writeFile(folder_ / summaryName, textOf(summary));
}

void ResultsFolder::publish() {
  std::vector<std::pair<std::string, std::string>> moves;
  for (const std::string& name : std::exchange(staged_, {})) {
    // A file whose writing failed is not there.
    if (isThere(folder_ / stagingName / name)) moves.emplace_back(name, destinationOf(name));
  }
  bool listGrows = !hasBegun_;
  if (!hasBegun_) moveAsideIfForeign(summaryName);
  ours_.insert(summaryName);
  stale_.erase(summaryName);
  for (const auto& [name, destination] : moves) {
    moveAsideIfForeign(destination);
    listGrows = (ours_.insert(destination).second && !isNumberedFile(destination)) || listGrows;
  }
  if (listGrows) {
    std::set<std::string> all = ours_;
    all.insert(stale_.begin(), stale_.end());
    writeSummary(unfinishedSummary(listed(all)));
    hasBegun_ = true;
  }
  // The old files go first, so that a kill cannot leave an old checkpoint beside new fields.
  for (const std::string& name : std::exchange(stale_, {})) {
    if (!isInput(name)) removeFile(folder_, name);
  }
  for (const auto& [name, destination] : moves) moveFile(folder_ / stagingName / name, folder_ / destination);
  for (const std::string& name : std::exchange(discarded_, {})) {
    if (ours_.erase(name) > 0 && !isInput(name)) removeFile(folder_, name);
  }
}

std::vector<std::string> ResultsFolder::finish(Json summary) {
  publish();
  for (const std::string& warning : warnings_) summary["warnings"].push_back(warning);
  summary["program"] = programName;
  summary["files"] = listed(ours_);
  summary[scenarioChecksumKey] = ours_.contains(scenarioName) ? checksumOfFile(folder_ / scenarioName) : "";
  writeSummary(summary);
  return listed(ours_);
}

}  // namespace rotorlab
