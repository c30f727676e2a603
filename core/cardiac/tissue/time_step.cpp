#include "core/cardiac/tissue/time_step.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/cardiac/anatomy/mesh_row.h"
#include "core/cardiac/tissue/long_steps.h"
#include "core/cardiac/tissue/regions.h"
#include "core/simulation/solver_parameters.h"
#include "core/support/text.h"

namespace rotorlab {

namespace {

/// The fastest rate, per ms, at which diffusion flattens any pattern.
double fastestDiffusion(const TissueSetup& setup, const Parameters& parameters) {
  const double along = fastestAlong(setup, parameters, std::ranges::max(conductivitiesOf(setup, parameters)));
  if (setup.domain->mesh) return along * setup.fastestRow;
  double anisotropy = HUGE_VAL;
  for (const auto& entry : setup.regions)
    anisotropy = std::min(anisotropy, anisotropyOf(setup, entry.first, parameters));
  return fastestOnGrid(*setup.domain, along, anisotropy);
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

double fastestAlong(const TissueSetup& setup, const Parameters& parameters, double conductivity) {
  double along = parameters.number("tissue.diffusion") * conductivity;
  for (const auto& factor : setup.factors) {
    if (factor->key == "tissue.diffusion") along *= factor->highest;
  }
  return along;
}

double fastestOnGrid(const Domain& domain, double along, double anisotropy) {
  const double across = along / anisotropy;
  // No pattern on a single segment, square or voxel decays faster than this, whatever the fibre.
  const std::array<double, 3> rates = {along, along + across, 3 * across + (along - across) * 4 / 3};
  return 4 * rates.at(domain.dimensions() - 1) / (domain.grid.spacing * domain.grid.spacing);
}

double stiffnessOfRegion(const TissueRegion& region, const Parameters& parameters) {
  std::vector<double> lowest = region.cells->constants(parameters);
  std::vector<double> highest = lowest;
  for (const auto& [constant, factor] : region.varied) {
    lowest[constant] *= factor->lowest;
    highest[constant] *= factor->highest;
  }
  return std::max(region.cells->stiffness(lowest), region.cells->stiffness(highest));
}

double stableStep(const TissueSetup& setup, const Parameters& parameters) {
  constexpr double margin = 0.95;
  double stiffness = 0;
  double load = 1;
  for (const auto& entry : setup.regions) {
    stiffness = std::max(stiffness, stiffnessOfRegion(entry.second, parameters));
    load = std::max(load, entry.second.cells->diffusionLoad());
  }
  return truncateToDigits(
      std::min(1.0, margin * 2 / (load * fastestDiffusion(setup, parameters) + stiffness)), 2);
}

Clock declareStep(ParameterReader& reader, TissueSetup& setup, StatedConduction& stated,
                  std::vector<std::string>& notices) {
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
  return clock;
}

}  // namespace rotorlab
