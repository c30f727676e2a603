#pragma once

#include <cmath>

#include "core/simulation/run.h"
#include "gpu/runtime/devices.h"

namespace rotorlab {

/// How far a tissue with adaptive steps is from the same with fixed ones. NaN marks what the run does not
/// have.
struct StepError {
  /// For stimulated beats, those of the last one at the worst node; infinite if it fired in only one run.
  /// Activation is also given as a share of what is allowed, which is 1 ms or 1 %, whichever is more.
  double activationMs = NAN;
  double activationOfAllowed = NAN;
  double durationPercent = NAN;
  /// In reentry the two runs drift apart, so the medians of the cycle length and the duration are compared.
  double periodPercent = NAN;
  double ecgPercent = NAN;  ///< For a beat: the root mean square of the difference, over that of the ECG.

  bool missesTheAim() const {
    return activationOfAllowed > 1 || durationPercent > 1 || periodPercent > 1 || ecgPercent > 2;
  }
};

bool hasAdaptiveSteps(const Experiment& experiment);

/// The same experiment with fixed steps, which are as long as its short ones.
Experiment withFixedSteps(const Experiment& experiment);

/// Makes both runs, with maps, up to the scenario's end.
StepError stepErrorOf(const Experiment& adaptive, const Experiment& fixed,
                      const std::shared_ptr<Device>& device);

}  // namespace rotorlab
