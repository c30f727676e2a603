#include "app/playback/pacer.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

constexpr double frame = 0.02;

/// Ticks computed in so many frames by a solver that takes `cost` seconds a tick, at 250 ticks a second.
Tick play(Pacer& pacer, double& now, int frames, double cost) {
  Tick total = 0;
  for (int i = 0; i < frames; ++i) {
    const Tick ticks = pacer.ticksDue(now, 250, frame);
    pacer.noteWork(ticks, static_cast<double>(ticks) * cost, frame);
    now += std::max(frame, static_cast<double>(ticks) * cost);
    total += ticks;
  }
  return total;
}

TEST(Pacer, KeepsThePaceAndDoesNotRaceAfterASlowStretch) {
  Pacer pacer;
  double now = 0;
  EXPECT_NEAR(static_cast<double>(play(pacer, now, 201, 1e-4)), 1000, 1);
  EXPECT_LT(play(pacer, now, 100, 0.05), 110) << "A slow solver gets a tick a frame.";
  EXPECT_TRUE(pacer.isBehind());
  EXPECT_LT(play(pacer, now, 100, 1e-4), 525);
  EXPECT_FALSE(pacer.isBehind());
}

}  // namespace
}  // namespace rotorlab
