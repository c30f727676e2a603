#include "core/cardiac/initial_state.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rotorlab {
namespace {

/// Lays one cycle of a train of waves along an Archimedean spiral.
void writeSpiral(const SheetProblem& problem, const Parameters& parameters, SheetSolver& solver) {
  const CellModel& model = problem.model();
  const Grid& grid = problem.setup().grid;
  const TravellingBeat wave = problem.cells().travellingBeat(parameters);
  const Beat& beat = wave.beat;

  const double wavelength = std::max(wave.length(), grid.spacing);
  const double angle = parameters.number("tissue.fibre_angle") * std::numbers::pi / 180;
  const double stretch = std::sqrt(parameters.number("tissue.anisotropy"));

  // How many beats ago the front passed a node.
  const auto phaseAt = [&](int i, int j) {
    const double x = (i - (grid.nx - 1) / 2.0) * grid.spacing;
    const double y = (j - (grid.ny - 1) / 2.0) * grid.spacing;
    const double along = x * std::cos(angle) + y * std::sin(angle);
    const double across = (y * std::cos(angle) - x * std::sin(angle)) * stretch;
    return std::atan2(across, along) / (2 * std::numbers::pi) - std::hypot(along, across) / wavelength;
  };
  std::vector<std::uint32_t> sampleOf(grid.nodeCount());
  for (int j = 0; j < grid.ny; ++j) {
    for (int i = 0; i < grid.nx; ++i) {
      sampleOf[grid.nodeAt(i, j)] = static_cast<std::uint32_t>(wave.sampleAt(phaseAt(i, j)));
    }
  }

  std::vector<double> values(grid.nodeCount());
  for (std::size_t state = 0; state < model.states.size(); ++state) {
    std::ranges::transform(sampleOf, values.begin(),
                           [&](std::size_t sample) { return beat.states[sample][state]; });
    solver.writeState(state, values);
  }
  const double lag = parameters.number("tips.lag");
  std::ranges::transform(sampleOf, values.begin(),
                         [&](std::size_t sample) { return beat.states[wave.sampleBefore(sample, lag)][0]; });
  solver.writeState(model.states.size(), values);
}

/// Wang et al. 2014: an excited bar from the left edge, under a longer bar that cannot be excited.
void writeWangBars(const SheetProblem& problem, SheetSolver& solver, TissueMask& mask) {
  const CellModel& model = problem.model();
  const Grid& grid = problem.setup().grid;
  const int middle = grid.ny / 2 - 1;
  const auto lastColumn = [&](double share) { return std::max(0, static_cast<int>(share * grid.nx) - 1); };
  const auto rows = [&](double share) { return static_cast<int>(std::lround(share * grid.ny)); };
  const Region excited = Region::box({0, std::max(0, middle - rows(0.025))}, {lastColumn(0.85), middle});
  mask.mark(
      Region::box({0, middle + 1}, {lastColumn(0.925), std::min(grid.ny - 1, middle + 1 + rows(0.045))}),
      link::blocked, true);

  writeRest(problem, solver);
  for (std::size_t state = 0; state < model.states.size(); ++state) {
    const CellVariable& variable = model.states[state];
    const double value = state == 0 ? model.potential.fromMillivolts(-20)
                                    : variable.annotations.number("excited", variable.value);
    std::vector<double> values(grid.nodeCount(), variable.value);
    excited.forEachNode(grid, [&](std::size_t node) { values[node] = value; });
    solver.writeState(state, values);
  }
}

}  // namespace

void writeRest(const SheetProblem& problem, SheetSolver& solver) {
  const std::vector<double> rest = problem.model().initialState();
  for (std::size_t state = 0; state <= rest.size(); ++state) {
    solver.writeState(state, std::vector(problem.setup().grid.nodeCount(), rest[state % rest.size()]));
  }
}

void writeStart(const SheetProblem& problem, const Parameters& parameters, SheetSolver& solver,
                TissueMask& mask) {
  const std::string& start = parameters.text("tissue.start");
  if (start == "spiral") {
    writeSpiral(problem, parameters, solver);
  } else if (start == "wang-bars") {
    writeWangBars(problem, solver, mask);
  } else {
    writeRest(problem, solver);
  }
}

}  // namespace rotorlab
