#pragma once

#include "app/cli/common/options.h"
#include "lib/experiment/batch_run.h"
#include "lib/page/page_writer.h"

namespace rotorlab {

/// A clip for each step, with the scene and its charts. Throws InputError or RunError.
std::vector<Clip> recordClips(const PartPlan& part, const ClipFormat& format, const Options& options,
                              const std::shared_ptr<RunObserver>& observer);

}  // namespace rotorlab
