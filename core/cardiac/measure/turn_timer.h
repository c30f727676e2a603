#pragma once

#include <cmath>
#include <vector>

namespace rotorlab {

/// Finds the present period of something that turns unevenly. It notes when each eighth of a turn is first
/// passed, so that the period is a time between equal angles.
class TurnTimer {
 public:
  TurnTimer() = default;
  /// From what numbers() gave.
  explicit TurnTimer(const std::vector<double>& numbers);

  /// `turns` counts all the turns so far, and may fall back for a while.
  void add(double time, double turns);
  /// The mean of the last two whole turns, or the only one. NaN before that, and once the turning has
  /// stalled for a period.
  double period() const;

  /// Its whole state.
  std::vector<double> numbers() const;

 private:
  double time_ = NAN;
  double marks_ = NAN;
  double nextMark_ = NAN;
  std::vector<double> passages_;
};

}  // namespace rotorlab
