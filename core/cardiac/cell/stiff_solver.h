#pragma once

#include <functional>
#include <memory>
#include <span>

namespace rotorlab {

/// Solves stiff differential equations with CVODE: backward differences of adaptive step and order.
class StiffSolver {
 public:
  /// It writes to its last argument, and must not throw.
  using Function = std::function<void(double time, std::span<const double> state, std::span<double>)>;
  struct Equations {
    Function rates;
    /// The Jacobian, column by column, which arrives filled with zeros. Differences cannot stand in for it:
    /// across a jump in a rate they are huge, and CVODE then accepts any step.
    Function slopes;
  };

  /// `typical` is a state that shows how large each variable is.
  StiffSolver(Equations equations, std::span<const double> typical, double longestStep);
  ~StiffSolver();
  StiffSolver(const StiffSolver&) = delete;
  StiffSolver& operator=(const StiffSolver&) = delete;

  /// Starts afresh at time 0. The rates are never asked for after `end`.
  void restart(std::span<const double> state, double end);
  /// Writes the state at a later time. If it cannot get there, it writes nothing and returns false.
  bool solve(double time, std::span<double> state);

 private:
  struct Cvode;
  std::unique_ptr<Cvode> cvode_;
};

}  // namespace rotorlab
