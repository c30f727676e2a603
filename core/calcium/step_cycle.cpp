#include "core/calcium/step_cycle.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace rotorlab {

namespace {

/// Leja's order: each step is the one that damps the mode which the steps before it have left strongest. No
/// mode then grows far within a cycle, and neither do rounding errors.
void interleave(std::vector<double>& steps) {
  for (auto next = steps.begin() + 1; next != steps.end(); ++next) {
    const auto leftOf = [&](double candidate) {
      return std::transform_reduce(steps.begin(), next, 1.0, std::multiplies(),
                                   [&](double step) { return std::abs(1 - step / candidate); });
    };
    std::iter_swap(next, std::ranges::max_element(next, steps.end(), {}, leftOf));
  }
}

}  // namespace

void declareStepCycle(ParameterReader& reader) {
  const std::string scheme = reader.text(
      {.key = "solver.scheme",
       .label = "Scheme",
       .initial = "euler",
       .help =
           "Equal steps, as in the paper, or cycles of unequal ones. Those go further, and suit fine grids.",
       .choices = {"euler", "chebyshev"}});
  reader.explainAbsence("solver.cycle", "needs solver.scheme = chebyshev.");
  if (scheme == "euler") return;
  reader.declare({.key = "solver.cycle",
                  .label = "Steps in a cycle",
                  .initial = double{StepCycle::usualLength},
                  .minimum = 2,
                  .maximum = 16,
                  .help = "More go further, up to a mean step of 0.0125 ms, and are less accurate.",
                  .whole = true});
}

StepCycle StepCycle::of(const Parameters& parameters) {
  StepCycle cycle;
  if (parameters.text("solver.scheme") == "euler") return cycle;
  const auto steps = static_cast<int>(parameters.number("solver.cycle"));
  // This damps every fast mode by the same factor in a cycle, whatever its length.
  const double damping = 0.64 / (steps * steps);
  // The short steps come first, and damp the modes that the long step would amplify.
  cycle.shares.clear();
  for (int i = 0; i < steps; ++i)
    cycle.shares.push_back(1 /
                           (1 + damping + (1 - damping) * std::cos((i + 0.5) * std::numbers::pi / steps)));
  if (steps > StepCycle::usualLength) interleave(cycle.shares);
  cycle.stretch = std::reduce(cycle.shares.begin(), cycle.shares.end()) / steps;
  for (double& share : cycle.shares) share /= cycle.stretch;
  return cycle;
}

}  // namespace rotorlab
