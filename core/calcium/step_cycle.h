#pragma once

#include <vector>

#include "core/simulation/parameter.h"

namespace rotorlab {

void declareStepCycle(ParameterReader& reader);

/// Steps of unequal lengths that are stable together, though the last is far too long alone: the
/// super-time-stepping of Alexiades, Amiez and Gremaud 1996. The plain scheme is a cycle of one.
struct StepCycle {
  static constexpr int usualLength = 4;

  static StepCycle of(const Parameters& parameters);

  int length() const { return static_cast<int>(shares.size()); }

  std::vector<double> shares = {1};  ///< Each step's length, divided by the mean length.
  double stretch = 1;                ///< The longest stable mean step, divided by the plain scheme's.
};

}  // namespace rotorlab
