#include "core/cardiac/tissue/time_step.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/cardiac/anatomy/mesh_row.h"
#include "core/cardiac/cell/cell_parameters.h"
#include "core/cardiac/tissue/regions.h"
#include "core/simulation/solver_parameters.h"
#include "core/support/text.h"

namespace rotorlab {

namespace {

/// In ms. The compiler leaves only states to Euler's step for which the long one is stable.
constexpr double usualShortStep = 0.02;
constexpr double longestLongStep = 0.26;

/// Constants that vary in space are tried at both ends of their ranges.
double stiffnessOfRegion(const TissueRegion& region, const Parameters& parameters) {
  std::vector<double> lowest = region.cells->constants(parameters);
  std::vector<double> highest = lowest;
  for (const auto& [constant, factor] : region.varied) {
    lowest[constant] *= factor->lowest;
    highest[constant] *= factor->highest;
  }
  return std::max(region.cells->stiffness(lowest), region.cells->stiffness(highest));
}

/// The fastest rate, per ms, at which diffusion flattens any pattern.
double fastestDiffusion(const TissueSetup& setup, const Parameters& parameters, double rowOfMesh) {
  double along =
      parameters.number("tissue.diffusion") * std::ranges::max(conductivitiesOf(setup, parameters));
  for (const auto& factor : setup.factors) {
    if (factor->key == "tissue.diffusion") along *= factor->highest;
  }
  if (setup.domain->mesh) return along * rowOfMesh;
  double anisotropy = HUGE_VAL;
  for (const auto& entry : setup.regions)
    anisotropy = std::min(anisotropy, anisotropyOf(setup, entry.first, parameters));
  const double across = along / anisotropy;
  // No pattern on a single segment, square or voxel decays faster than this, whatever the fibre.
  const std::array<double, 3> rates = {along, along + across, 3 * across + (along - across) * 4 / 3};
  const double dx = setup.domain->grid.spacing;
  return 4 * rates.at(setup.domain->dimensions() - 1) / (dx * dx);
}

double diffusionLoad(const TissueSetup& setup) {
  double load = 1;
  for (const auto& entry : setup.regions) load = std::max(load, entry.second.cells->diffusionLoad());
  return load;
}

/// That of the tissue's cells, or a shorter one that a region's imported cells need.
double usualStep(const TissueSetup& setup) {
  double step = setup.mainCells().suggested("sheet_dt", 0.01);
  for (const auto& entry : setup.regions) {
    const CellType& cells = *entry.second.cells;
    if (!cells.model().decays.empty()) step = std::min(step, cells.suggested("sheet_dt", step));
  }
  return setup.isAdaptive ? std::min(step, usualShortStep) : step;
}

/// A run keeps fixed steps if they were asked for by their length, or if it was saved before there was a
/// choice.
bool declareAdaptive(ParameterReader& reader, const TissueSetup& setup, const Scenario& scenario) {
  constexpr const char* key = "solver.steps";
  const SavedParameters& saved = scenario.asSaved;
  const bool isOlder = !saved.derived.empty() && !saved.derived.contains(key) && !saved.chosen.contains(key);
  const bool hasExactGates = schemeOf(reader.declared()) == Scheme::RushLarsen;
  const bool cellsSuit = std::ranges::all_of(setup.regions, [](const auto& entry) {
    return entry.second.cells->model().annotations.text("steps") == "adaptive";
  });
  const bool isUsual = cellsSuit && hasExactGates && !isOlder && !reader.isGiven("solver.dt");
  reader.beginGroup("Solver");
  const bool isAdaptive =
      reader.text({.key = key,
                   .label = "Steps",
                   .initial = isUsual ? "adaptive" : "fixed",
                   .help = "Adaptive steps are as short as solver.dt only at the wave front, and longer "
                           "elsewhere. They pay with detailed cells.",
                   .choices = {"fixed", "adaptive"}}) == "adaptive";
  if (isAdaptive && !hasExactGates) {
    throw InputError(reader.originOf(key),
                     "adaptive steps need solver.scheme = rush-larsen, since Euler's gates are unstable in a "
                     "long step.");
  }
  return isAdaptive;
}

/// Lets the mesh's rows be as fast as the step allows, so that no more mass is added than is needed.
void relaxRowLimit(TissueSetup& setup, const RowRates& rates, const Parameters& parameters, double step,
                   std::vector<std::string>& notices) {
  // Paint makes new edges, at which rows may be faster than any that there are at the start.
  while (setup.fastestRow < 2 * rates.fastest()) {
    const double before = std::exchange(setup.fastestRow, 1.1 * setup.fastestRow);
    if (stableStep(setup, parameters) >= step) continue;
    setup.fastestRow = before;
    break;
  }
  const RowRates::AddedMass added = rates.addedFor(setup.fastestRow);
  setup.addedMass = added.share;
  if (added.nodes == 0) return;
  notices.push_back(fmt::format(
      "Nodes between unusually short edges ({} in all) are given more capacitance, {:.2g} % of the whole, so "
      "that they do not set the time step. The worst is at {}. A shorter solver.dt needs less.",
      added.nodes, 100 * added.share, setup.domain->nameOf(setup.domain->positionOf(added.worstNode))));
}

Clock declareStableStep(ParameterReader& reader, const TissueSetup& setup) {
  const double stable = stableStep(setup, reader.declared());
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
       .initial = std::min(usualStep(setup), stable),
       .minimum = shortest,
       .maximum = stable,
       .help =
           "The longest step. It is shortened to divide a tick, and when a slider would make it unstable.",
       .maximumReason = fmt::format(
           "is unstable with this spacing, diffusion and cell. The longest stable step is {} ms.", stable)});
  return declareTicks(reader);
}

}  // namespace

double stableStep(const TissueSetup& setup, const Parameters& parameters) {
  constexpr double margin = 0.95;
  double stiffness = 0;
  for (const auto& entry : setup.regions)
    stiffness = std::max(stiffness, stiffnessOfRegion(entry.second, parameters));
  const double diffusion = diffusionLoad(setup) * fastestDiffusion(setup, parameters, setup.fastestRow);
  return truncateToDigits(std::min(1.0, margin * 2 / (diffusion + stiffness)), 2);
}

int stepsInALongOne(const TissueSetup& setup, const Parameters& parameters, double step) {
  if (!setup.isAdaptive) return 1;
  // Per ms. A node whose currents pull harder than this is near the front, and takes short steps.
  constexpr double stiffness = 0.5;
  const double diffusion = diffusionLoad(setup) * fastestDiffusion(setup, parameters, setup.usualRow);
  return std::max(1, static_cast<int>(std::min(longestLongStep, 2 / (diffusion + stiffness)) / step + 1e-6));
}

Clock declareStep(ParameterReader& reader, Scenario& scenario, TissueSetup& setup, StatedConduction& stated) {
  std::vector<std::string>& notices = scenario.notices;
  setup.isAdaptive = declareAdaptive(reader, setup, scenario);
  std::optional<RowRates> rates;
  if (setup.domain->mesh) setup.fastestRow = rates.emplace(*setup.domain).lowestLimit();
  // The diffusion that gives a stated speed depends a little on the step, and the stable step on the
  // diffusion.
  stated.meet(reader, usualStep(setup));
  const Clock clock = declareStableStep(reader, setup);
  const auto stepInUse = [&] {
    return clock.timeAt(1) / stepsPerTick(clock, reader.declared().number("solver.dt"),
                                          stableStep(setup, reader.declared()), 0, notices);
  };
  stated.meet(reader, stepInUse());
  std::ranges::copy(stated.notices(), std::back_inserter(notices));
  if (rates) relaxRowLimit(setup, *rates, reader.declared(), stepInUse(), notices);
  if (rates && setup.isAdaptive) {
    setup.usualRow = std::min(setup.fastestRow, rates->quantile(0.98));
    setup.fastNodes = std::make_shared<std::vector<std::int32_t>>(rates->nodesFasterThan(setup.usualRow));
  }
  return clock;
}

}  // namespace rotorlab
