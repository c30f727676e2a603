#pragma once

#include <span>
#include <vector>

#include "core/cell/cell_program.h"
#include "core/cell/evaluator.h"
#include "core/simulation/series.h"

namespace rotorlab {

/// One cell on the host, in double precision.
class SingleCell {
 public:
  SingleCell(const CellProgram& program, std::span<const double> constants, std::vector<double> state,
             double step);

  void advance(double time = 0, double pace = 0);

  std::vector<double>& state() { return state_; }
  double millivolts() const { return potential_.toMillivolts(state_[0]); }
  void setMillivolts(double millivolts) { state_[0] = potential_.fromMillivolts(millivolts); }

 private:
  Evaluator evaluator_;
  PotentialScale potential_;
  std::vector<double> state_;
};

inline constexpr int traceRowsPerMillisecond = 10;

/// Time and potential of a cell paced by its model's protocol, in steps of at most `longestStep`.
/// Throws RunError if it blows up.
Series paceCell(const CellModel& model, std::span<const double> constants, Scheme scheme, double until,
                double longestStep);

}  // namespace rotorlab
