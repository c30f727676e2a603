#pragma once

#include <filesystem>

#include "lib/experiment/batch_run.h"
#include "lib/results/owned_files.h"

namespace rotorlab {

/// What a run leaves in its folder besides the series, the summary and the simulation's own files.
struct FolderPlan {
  std::filesystem::path folder;
  std::vector<std::size_t> fields;  ///< Indices into Description::fields(). They are written at the end,
  Tick fieldsEvery = 0;             ///< and also at this interval unless it is 0.
  Tick checkpointEvery = 0;         ///< With 0, only an interrupted run leaves a checkpoint.
  bool fieldsAsTable = false;       ///< In fields.h5, in place of VTK files.
};

struct WrittenFolder {
  std::vector<std::string> files;
  double seconds = 0;  ///< Spent on computing.
};

/// Runs an experiment to its end and writes its results, in place of any that the folder holds. The copy in a
/// comparison goes into the subfolder "copy". Throws InputError, or RunError after writing what there is of a
/// run that failed.
WrittenFolder runToFolder(const Experiment& experiment, const std::shared_ptr<Device>& device,
                          const FolderPlan& plan,
                          const std::shared_ptr<RunObserver>& observer = std::make_shared<RunObserver>());

}  // namespace rotorlab
