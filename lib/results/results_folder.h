#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "core/support/file_lock.h"
#include "lib/results/json.h"

namespace rotorlab {

/// A folder that holds the results of exactly one run or sweep, and is locked while this object lives.
///
/// summary.json lists our files, so that the next run can remove them and leave all others alone. New files
/// are staged in a hidden subfolder and then moved into place, so the old results stay whole until there are
/// new ones. From the first change until finish(), summary.json says that the folder is incomplete.
///
/// Names are relative to the folder, as in "copy/series.csv". Calls throw InputError or RunError.
class ResultsFolder {
 public:
  using Listener = std::function<void(const std::string& notice)>;

  /// `inputs` are never replaced or removed.
  ResultsFolder(std::filesystem::path folder, std::vector<std::filesystem::path> inputs,
                Listener listener = {});
  ResultsFolder(const ResultsFolder&) = delete;
  ResultsFolder& operator=(const ResultsFolder&) = delete;
  ~ResultsFolder();

  const std::filesystem::path& path() const { return folder_; }

  /// The run that is in the folder goes on, so its checkpoints and fields stay. Call it before publish().
  void continueRun();
  /// Our files in a subfolder such as "fields", leaving out those of an earlier run that will be removed.
  std::vector<std::string> filesIn(const std::string& subfolder) const;

  /// The path at which to write a file, which the next publish() moves into place.
  std::filesystem::path stage(const std::string& name);
  /// The next publish() removes one of our files, after it has moved the new ones into place.
  void discard(const std::string& name) { discarded_.insert(name); }
  void publish();
  /// Publishes, and then writes summary.json with the list of files and the folder's own warnings added.
  /// Returns that list.
  std::vector<std::string> finish(Json summary);

 private:
  bool isInput(const std::string& name) const;
  std::string destinationOf(const std::string& name);
  void moveAsideIfForeign(const std::string& name);
  void writeSummary(const Json& summary);
  void warn(const std::string& warning);

  std::filesystem::path folder_;
  std::vector<std::filesystem::path> inputs_;
  Listener listener_;
  FileLock lock_;
  std::set<std::string> stale_;  ///< The files of the run before, until the first publish().
  std::set<std::string> ours_;   ///< Those of this run.
  std::vector<std::string> staged_;
  std::set<std::string> discarded_;
  std::vector<std::string> warnings_;
  bool hasBegun_ = false;
};

}  // namespace rotorlab
