#pragma once

#include "app/cli/common/options.h"
#include "core/support/progress.h"
#include "lib/experiment/batch_run.h"

namespace rotorlab {

/// An observer that prints a run's notices and its progress. From its first report of progress on, Ctrl-C
/// stops the run cleanly instead of ending the program.
std::shared_ptr<RunObserver> consoleProgress(const Options& options);

/// The same without the progress, for the second run of a pair.
std::shared_ptr<RunObserver> consoleNotices();

/// Prints how far the slow parts of setting a run up have come, once they have taken a few seconds.
ProgressListener setUpProgressOnConsole();

}  // namespace rotorlab
