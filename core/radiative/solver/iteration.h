#pragma once

#include "core/radiative/solver/transfer_solver.h"

namespace rotorlab {

enum class Acceleration : std::uint8_t { None, Ng, Anderson };

struct IterationMethod {
  Splitting splitting = Splitting::Neighbours;
  Acceleration acceleration = Acceleration::Anderson;
  double tolerance = 1e-5;
};

/// Operator splitting with acceleration. Ng's method is done as Anderson's with two earlier iterations, on
/// every fourth iteration.
class Iteration {
 public:
  struct Outcome {
    Tally tally;  ///< From the formal solution at the start of the iteration.
    double change = 0;
    bool hasConverged = false;
  };

  Outcome step(TransferSolver& solver, const IterationMethod& method);

  /// Clears the history. Call it after any change to the problem.
  void forget() { *this = {}; }

  void save(TransferSolver& solver, Snapshot& snapshot, const DatasetLayout& voxels) const;
  void restore(TransferSolver& solver, const Snapshot& snapshot);
  /// From checkpoint format 1.
  static void upgrade(Snapshot& snapshot);

 private:
  std::size_t steps_ = 0;
  std::vector<std::size_t> history_;  ///< Slots, oldest first.
};

}  // namespace rotorlab
