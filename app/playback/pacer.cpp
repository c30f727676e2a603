#include "app/playback/pacer.h"

#include <utility>

namespace rotorlab {

void Pacer::restart(double now) {
  lastAsked_ = now;
  owed_ = 0;
}

Tick Pacer::ticksDue(double now, double ticksPerSecond, double frameInterval) {
  // Catch up after a short stall, but cap the backlog, so that a slow solver does not race later.
  const double mostOwed = std::max(2.0, 4 * ticksPerSecond * frameInterval);
  owed_ = std::min(mostOwed, owed_ + (now - std::exchange(lastAsked_, now)) * ticksPerSecond);
  const Tick ticks = std::min(static_cast<Tick>(owed_), mostPerFrame_);
  owed_ -= static_cast<double>(ticks);
  return ticks;
}

void Pacer::noteWork(Tick ticks, double seconds, double frameInterval) {
  if (ticks == 0) return;
  const double fitting = std::floor(static_cast<double>(ticks) * frameInterval / std::max(seconds, 1e-6));
  mostPerFrame_ = static_cast<Tick>(
      std::clamp(fitting, 1.0, 2.0 * static_cast<double>(std::max(ticks, mostPerFrame_ / 2 + 1))));
}

}  // namespace rotorlab
