#pragma once

#include "core/simulation/experiment.h"

namespace rotorlab {

/// A minimal simulation, for testing the layers above without any science. Its scene is a cable of 50 nodes,
/// 1 mm apart, and a tick is 1 ms. The action "stamp" starts between ticks. It sets the node at x to the
/// event's time, or with sign = "minus" to the negative of that. The live parameters are "parent", "child",
/// which inherits from it, and the text "formula".
Experiment toyExperiment(Scenario scenario = {});

}  // namespace rotorlab
