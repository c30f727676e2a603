#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/cardiac/cell/compiler/cell_program.h"
#include "core/cardiac/cell/model/evaluator.h"
#include "core/cardiac/cell/stiff_solver.h"
#include "core/cardiac/cell/time_switches.h"

namespace rotorlab {

/// One cell on the host, solved with adaptive steps from time 0. Alone, it is paced as its model says.
class AdaptiveCell {
 public:
  /// Where the adaptive solver is stuck, as when a rate flips to and fro, the cell takes fixed steps of this
  /// many ms for a while.
  static constexpr double rescueStep = 0.002;

  /// What an experimenter does to the cell, up to a time.
  struct Drive {
    double until = 0;
    double strength = 0;          ///< mV/ms
    double ceiling = 0;           ///< The current stops at this potential.
    std::optional<double> clamp;  ///< A potential at which the cell is held.
  };

  AdaptiveCell(CellModel model, std::span<const double> constants, std::vector<double> state,
               Surroundings surroundings);

  /// Throws RunError if the cell blows up.
  void advanceTo(double time);
  /// For the next 2 ms, raises the potential as stimulated() does.
  void stimulate();
  /// The solver starts afresh, so what follows depends only on the time, the state and the drive.
  void drive(const Drive& drive);
  /// drive() has to follow.
  void moveTo(double time, std::vector<double> state);
  /// Of the potential, in mV/ms, without any drive.
  double ownSlope();

  double time() const { return time_; }
  const std::vector<double>& state() const { return state_; }
  double millivolts() const { return model_.potential.toMillivolts(state_[0]); }
  /// For how many ms it has taken fixed steps.
  double rescuedTime() const { return rescuedTime_; }

 private:
  /// The entries of the Jacobian that are not always zero.
  struct Slopes {
    std::vector<Expr> entries;
    std::vector<std::size_t> places;  ///< Counted column by column.
  };

  static Slopes slopesOf(Graph& graph, const std::vector<Expr>& rates);
  StiffSolver::Equations equations();
  void beginStretch();
  void load(Evaluator& evaluator, double time, std::span<const double> state) const;
  bool isClamped() const { return drive_.clamp && stretchStart_ < drive_.until; }
  double stimulusAt(double potential) const;
  void computeRates(double time, std::span<const double> state, std::span<double> rates);
  void computeSlopes(double time, std::span<const double> state, std::span<double> slopes);
  void stepTo(double time);
  [[noreturn]] void blowUp(double time);

  CellModel model_;
  std::vector<double> constants_;
  std::vector<double> state_;
  Surroundings surroundings_;
  std::vector<Expr> rates_;
  Slopes slopes_;
  Evaluator evaluator_;
  Evaluator slopeEvaluator_;
  TimeSwitches switches_;
  StiffSolver solver_;
  std::optional<Evaluator> fixedStep_;
  double time_ = 0;
  // A stretch is a time in which no rate jumps.
  double stretchStart_ = 0;
  double stretchEnd_ = 0;
  double pace_ = 0;
  Drive drive_;
  bool isStuck_ = false;
  double rescuedTime_ = 0;
};

}  // namespace rotorlab
