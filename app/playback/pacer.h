#pragma once

#include "core/simulation/clock.h"

namespace rotorlab {

/// Decides how many ticks to compute for each frame, so that simulated time keeps a set pace, or
/// goes as fast as it can while commands are still heard once a frame. Times are in seconds.
class Pacer {
 public:
  /// Drops the backlog of ticks.
  void restart(double now);

  Tick ticksDue(double now, double ticksPerSecond, double frameInterval);
  void noteWork(Tick ticks, double seconds, double frameInterval);

  /// Whether the solver cannot keep the pace.
  bool isBehind() const { return owed_ >= 1; }

 private:
  double lastAsked_ = 0;
  double owed_ = 0;
  Tick mostPerFrame_ = 1;
};

}  // namespace rotorlab
