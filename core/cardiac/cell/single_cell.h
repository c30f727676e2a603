#pragma once

#include <span>
#include <vector>

#include "core/cardiac/cell/compiler/cell_program.h"
#include "core/cardiac/cell/model/evaluator.h"
#include "core/simulation/series.h"

namespace rotorlab {

/// One cell on the host, in double precision.
class SingleCell {
 public:
  SingleCell(const CellProgram& program, std::span<const double> constants, std::vector<double> state,
             double step);

  void advance(double time = 0, double pace = 0);

  void roundToSingle() { isSingle_ = true; }
  std::vector<double>& state() { return state_; }
  double millivolts() const { return potential_.toMillivolts(state_[0]); }
  void setMillivolts(double millivolts) { state_[0] = potential_.fromMillivolts(millivolts); }

 private:
  Evaluator evaluator_;
  PotentialScale potential_;
  std::vector<double> state_;
  bool isSingle_ = false;
};

inline constexpr int traceRowsPerMillisecond = 10;

/// Time and potential of a cell paced by its model's protocol, in steps of at most `longestStep`.
/// A model that neither paces itself nor beats by itself is stimulated once a second, which `notices` is
/// told. Throws RunError if it blows up.
Series paceCell(const CellModel& model, std::span<const double> constants, Scheme scheme, double until,
                double longestStep, std::vector<std::string>* notices = nullptr);

inline constexpr const char* noticeOfAddedPacing =
    "The model has no pacing of its own, so it is stimulated at 10 ms and then once a second.";

// A stimulus that only just has to fire a cell.
inline constexpr double stimulusStrength = 50;  ///< mV/ms
inline constexpr double stimulusCeiling = -20;  ///< mV, above which it is off.
inline constexpr double stimulusLength = 2;     ///< ms

/// The potential after a step of that stimulus.
inline double stimulated(double millivolts, double step) {
  return millivolts < stimulusCeiling ? millivolts + stimulusStrength * step : millivolts;
}

}  // namespace rotorlab
