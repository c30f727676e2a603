#pragma once

#include "app/cli/bench/timings.h"
#include "app/cli/common/options.h"

namespace rotorlab {

/// The timing and error tables of the five papers, or of those whose authors `options.cases` name. Unless
/// JSON is asked for, they are printed as they are made.
Json remakePapers(Timings& timings, const std::shared_ptr<Device>& device, const Options& options);

}  // namespace rotorlab
