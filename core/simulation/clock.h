#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

namespace rotorlab {

/// Simulated time is a count of ticks. Events, samples and snapshots fall on ticks.
using Tick = std::int64_t;

struct Clock {
  /// The latest time that a user may name, in any unit. It keeps ticks far from overflow.
  static constexpr double latestTime = 1e12;

  std::string unit;
  int ticksPerUnit = 1;
  double unitsPerSecond = 1;  ///< What passes in a second at real-time speed.
  std::string stepName;       ///< Such as "Iteration", if time is only a count.

  double timeAt(Tick tick) const { return static_cast<double>(tick) / ticksPerUnit; }

  /// The first tick not before `time`. The margin absorbs the rounding of timeAt.
  Tick tickAt(double time) const { return std::llround(std::ceil(time * ticksPerUnit - 1e-4)); }

  /// The last tick not after `time`.
  Tick tickContaining(double time) const { return std::llround(std::floor(time * ticksPerUnit + 1e-4)); }
  /// The nearest whole number of ticks to a duration, and at least one.
  Tick ticksIn(double duration) const { return std::max<Tick>(1, std::llround(duration * ticksPerUnit)); }
};

}  // namespace rotorlab
