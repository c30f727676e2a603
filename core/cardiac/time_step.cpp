#include "core/cardiac/time_step.h"

#include <fmt/core.h>

#include "core/support/text.h"

namespace rotorlab {

double stableStepFor(double fastestDecay) {
  constexpr double margin = 0.95;
  return truncateToDigits(std::min(1.0, margin * 2 / fastestDecay), 2);
}

Clock declareStep(ParameterReader& reader, const CellType& cells, double stable) {
  constexpr double shortest = 1e-6;
  reader.beginGroup("Solver");
  if (!(stable >= shortest)) {
    throw InputError(
        reader.originOf("tissue.dx"),
        fmt::format("a stable time step would be shorter than {} ms. Raise tissue.dx.", shortest));
  }
  reader.declare(
      {.key = "solver.dt",
       .label = "Time step",
       .unit = "ms",
       .initial = std::min(cells.suggested("sheet_dt", 0.01), stable),
       .minimum = shortest,
       .maximum = stable,
       .help =
           "The longest step. It is shortened to divide a tick, and when a slider would make it unstable.",
       .maximumReason = fmt::format(
           "is unstable with this spacing, diffusion and cell. The longest stable step is {} ms.", stable)});
  const double ticks = reader.number({.key = "solver.ticks_per_ms",
                                      .label = "Ticks",
                                      .unit = "1/ms",
                                      .initial = 1.0,
                                      .minimum = 1,
                                      .maximum = 100,
                                      .help = "Events, samples and frames fall on ticks.",
                                      .whole = true});
  return {"ms", static_cast<int>(ticks), 1000};
}

int stepsPerTick(const Clock& clock, double wanted, double stable, int before,
                 std::vector<std::string>& notices) {
  const auto stepsFor = [&](double step) {
    constexpr double mostSteps = 1e6;
    return static_cast<int>(std::min(mostSteps, std::ceil(clock.timeAt(1) / step - 1e-9)));
  };
  const int steps = stepsFor(std::min(wanted, stable));
  const double step = clock.timeAt(1) / steps;
  if (before != 0 && steps != before) {
    notices.push_back(
        steps > stepsFor(wanted)
            ? fmt::format("The time step is shortened to {:.3g} ms to keep the run stable.", step)
            : fmt::format("The time step is back at {:.3g} ms.", step));
  }
  return steps;
}

std::string blowUpMessage(double time, const std::string& place, double step) {
  return fmt::format(
      "The run blew up at {} ms near ({}) mm. Check the cell's constants, or try a shorter solver.dt than "
      "{:.3g} ms.",
      time, place, step);
}

}  // namespace rotorlab
