#pragma once

#include "lib/page/page_plan.h"
#include "lib/results/json.h"

namespace rotorlab {

/// The LiveData of resources/page/types.d.ts. Throws InputError or RunError.
Json livePartOf(const PartPlan& part);

}  // namespace rotorlab
