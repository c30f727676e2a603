#include "core/calcium/step_cycle.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace rotorlab {

void declareStepCycle(ParameterReader& reader) {
  reader.declare({.key = "solver.scheme",
                  .label = "Scheme",
                  .initial = "euler",
                  .help = "Equal steps, as in the paper, or cycles of four unequal ones. Those go 2.3 times "
                          "as far, and suit fine grids.",
                  .choices = {"euler", "chebyshev"}});
}

StepCycle StepCycle::of(const Parameters& parameters) {
  constexpr int steps = 4;
  constexpr double damping = 0.04;
  StepCycle cycle;
  if (parameters.text("solver.scheme") == "euler") return cycle;
  // The short steps come first, and damp the modes that the long step would amplify.
  cycle.shares.resize(steps);
  for (std::size_t i = 0; i < steps; ++i)
    cycle.shares[i] =
        1 /
        (1 + damping + (1 - damping) * std::cos((static_cast<double>(i) + 0.5) * std::numbers::pi / steps));
  cycle.stretch = std::reduce(cycle.shares.begin(), cycle.shares.end()) / steps;
  for (double& share : cycle.shares) share /= cycle.stretch;
  return cycle;
}

}  // namespace rotorlab
