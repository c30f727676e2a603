#pragma once

#include "core/radiative/solver/iteration.h"
#include "gpu/radiative/device_transfer_solver.h"
#include "tests/support/fixtures.h"

// Media for the transfer solvers, made without a scenario.
namespace rotorlab {

Lattice cubicLattice(int nx, int ny, int nz, double spacing);

/// With nothing shining on it.
Medium uniformMedium(const Lattice& lattice, double extinction, double epsilon, double thermal);

/// On the default device, in single precision, with S = B.
std::unique_ptr<TransferSolver> solverFor(const Lattice& lattice, const Medium& medium,
                                          Tracing tracing = Tracing::Planes,
                                          const std::vector<Ray>& rays = raySet(4, 8));

/// The number of iterations that it took, or 0 if `most` were too few.
int converge(TransferSolver& solver, int most);

/// Over the largest size in `expected`.
double relativeError(std::span<const double> values, std::span<const double> expected);

}  // namespace rotorlab
