#pragma once

#include "core/radiative/solver/transfer_solver.h"

namespace rotorlab {

/// Eddington fluxes, for each area of the top.
struct Budget {
  /// From the plane means of an iteration. What leaves by open sides is not among them, and is NaN.
  static Budget of(const Lattice& lattice, const Medium& medium, const Tally& tally);
  /// Of a converged solution in an open box, from all six faces. It takes three formal solutions.
  static Budget ofOpenBox(const Lattice& lattice, const Medium& medium, TransferSolver& solver);

  double imbalance() const { return bottom - top - sides - absorbed; }
  double errorShare() const { return turnover > 0 ? std::abs(imbalance()) / turnover : 0; }

  double bottom = 0;
  double top = 0;
  double absorbed = 0;
  double turnover = 0;  ///< The largest flow of energy; the imbalance is relative to it.
  double sides = 0;
};

}  // namespace rotorlab
