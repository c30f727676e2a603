#include "core/radiative/energy_budget.h"

#include <algorithm>

#include "core/geometry/vectors.h"

namespace rotorlab {

Budget Budget::of(const Lattice& lattice, const Medium& medium, const Tally& tally) {
  const double beamBelow = medium.sunDirection.z * tally.planes.front().sunlight;
  const double beamAbove = medium.sunDirection.z * tally.planes.back().sunlight;
  Budget budget{tally.diffuseFlux[0] + beamBelow, tally.diffuseFlux[1] + beamAbove};
  double exchanged = 0;
  for (int plane = 0; plane < lattice.grid.nz; ++plane) {
    const PlaneTally& sums = tally.planes[static_cast<std::size_t>(plane)];
    budget.absorbed += lattice.thicknessOf(plane) * sums.absorbed;
    exchanged += lattice.thicknessOf(plane) * sums.exchanged;
  }
  // Near equilibrium no energy flows, so a floor keeps rounding from being reported as a large relative
  // error.
  const double noise = 1e-3 * std::min(tally.planes.front().meanIntensity, tally.planes.back().meanIntensity);
  budget.turnover =
      std::max({std::abs(budget.bottom), std::abs(budget.top), std::abs(beamAbove), exchanged, noise});
  if (lattice.isOpen) budget.sides = NAN;
  return budget;
}

Budget Budget::ofOpenBox(const Lattice& lattice, const Medium& medium, TransferSolver& solver) {
  const Grid& grid = lattice.grid;
  const glm::ivec3 last = lastNodeOf(grid);
  const double topArea = last.x * lattice.dx * last.y * lattice.dy;
  // A voxel's sides in the trapezoid rule.
  const auto sidesOf = [&](glm::ivec3 at) {
    return glm::dvec3(lattice.dx * (at.x % last.x == 0 ? 0.5 : 1),
                      lattice.dy * (at.y % last.y == 0 ? 0.5 : 1), lattice.thicknessOf(at.z));
  };
  const auto volumeAt = [&](glm::ivec3 at) {
    return sidesOf(at).x * sidesOf(at).y * sidesOf(at).z / topArea;
  };

  Budget budget;
  const std::vector<double> intensity = solver.read(stored::meanIntensity);
  const std::vector<double> source = solver.read(stored::source);
  const double continuum = medium.continuumShare();
  forEachNodeOf(grid, [&](glm::ivec3 at, std::size_t voxel) {
    const double thermal = medium.thermal[voxel];
    const double absorbed =
        volumeAt(at) * medium.extinction[voxel] *
        (medium.epsilon[voxel] * (intensity[voxel] - thermal) - continuum * (thermal - source[voxel]));
    budget.absorbed += absorbed;
    budget.turnover += std::abs(absorbed);
  });
  const std::vector<double> beam = solver.moment(3);
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double> flux = solver.moment(axis);
    std::array<double, 2> through{};
    forEachNodeOf(grid, [&](glm::ivec3 at, std::size_t voxel) {
      if (at[axis] % last[axis] == 0)
        through.at(at[axis] == 0 ? 0 : 1) +=
            volumeAt(at) / sidesOf(at)[axis] *
            (flux[voxel] + vectorOf(medium.sunDirection)[axis] * beam[voxel]);
    });
    if (axis < 2) budget.sides += through[1] - through[0];
    budget.bottom = through[0];
    budget.top = through[1];
  }
  budget.turnover =
      std::max({budget.turnover, std::abs(budget.bottom), std::abs(budget.top), std::abs(budget.sides)});
  return budget;
}

}  // namespace rotorlab
