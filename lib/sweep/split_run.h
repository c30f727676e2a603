#pragma once

#include <functional>

#include "core/simulation/experiment.h"
#include "gpu/runtime/devices.h"
#include "lib/sweep/ranks.h"

namespace rotorlab {

/// Splits one tissue over the ranks, each of which must call it with the same experiment. Rank 0 calls `lead`
/// with a device that stands for them all, and the others step their nodes until that returns. The ranks on
/// one computer share out `devices`. Throws InputError if the experiment cannot be split.
void runOnRanks(const Experiment& experiment, const std::vector<DeviceInfo>& devices,
                const std::shared_ptr<Ranks>& ranks,
                const std::function<void(const std::shared_ptr<Device>&)>& lead);

}  // namespace rotorlab
