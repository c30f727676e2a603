#pragma once

#include "core/cardiac/stepping/tissue_setup.h"
#include "core/simulation/snapshot.h"

namespace rotorlab {

// Scenarios and checkpoints that Rotorlab 0.1 saved. It timed stimuli in whole ticks, wrote out every
// constant of every region, and had different layouts of state for sheets and solids.

/// Rounds the stimuli as they were rounded when they were recorded, and lets regions inherit again.
void upgradeCardiacScenario(Scenario& scenario);

Snapshot upgradeCardiacSnapshot(const Snapshot& formatOne, const TissueSetup& setup, const Clock& clock);

}  // namespace rotorlab
