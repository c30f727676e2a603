#pragma once

#include <span>
#include <vector>

#include "core/cardiac/cell/model/cell_model.h"
#include "core/cardiac/cell/model/evaluator.h"

namespace rotorlab {

/// The times at which a cell's rates jump: the edges of its protocol, and the changes of each condition or
/// rounding that depends on time alone. An adaptive solver has to stop there, or it may stride over a
/// stimulus.
class TimeSwitches {
 public:
  /// Times that are closer than this many ms are not told apart.
  static constexpr double resolution = 1e-7;

  TimeSwitches(const Graph& graph, const std::vector<Expr>& rates, std::span<const double> constants,
               std::vector<Pulse> protocol);

  /// The first switch after `from`, or `limit` if that is earlier.
  double next(double from, double limit);
  /// Whether the rates also change with time between switches.
  bool varyBetween() const { return varyBetween_; }

 private:
  std::size_t firstChangedLane(double start, double spacing);

  std::vector<Expr> switches_;
  bool varyBetween_;
  Evaluator evaluator_;
  std::vector<Pulse> protocol_;
};

}  // namespace rotorlab
