#include <cmath>
#include <numbers>

#include "core/cardiac/measure/tip_tracker.h"
#include "tests/core/cardiac/measure/measured_runs.h"

namespace rotorlab {
namespace {

TipTracker usualTracker() {
  TipTracker tracker;
  tracker.setRules({.period = {HUGE_VAL, HUGE_VAL},
                    .nearby = 2,
                    .farthest = 16,
                    .lifeToCount = 10,
                    .offshootLife = 100,
                    .longestAbsence = 6,
                    .trailLength = 500});
  return tracker;
}

Tip turningTip(double x, int sense, double turns) {
  return {static_cast<float>(x), 0, sense,
          static_cast<float>(std::remainder(-sense * turns, 1) * 2 * std::numbers::pi)};
}

/// A rotor with a period of 240 ticks, whose tip is at one end of a core from 0 to 40 mm. In the last 40
/// ticks of each half turn, a pair is born 10 mm from it. One of those runs to the other end, and the other
/// cancels the old tip.
std::vector<Tip> tipsOfALongCore(Tick tick) {
  const double turns = static_cast<double>(tick) / 240;
  const auto along = [&](double x) { return tick / 120 % 2 == 0 ? x : 40 - x; };
  const double share = static_cast<double>(tick % 120 - 80) / 40;
  if (share < 0) return {turningTip(along(0), 1, turns)};
  return {turningTip(along(0), 1, turns), turningTip(along(10 - 7 * share), -1, 0),
          turningTip(along(13 + 27 * share), 1, turns)};
}

TEST(LongCore, IsOneRotorWithAPeriodAlsoAfterRestoring) {
  TipTracker tracker = usualTracker();
  for (Tick tick = 0; tick < 1000; ++tick) {
    tracker.add(tick, tipsOfALongCore(tick));
    ASSERT_EQ(tracker.count(), 1) << tick;
    if (tick % 50 != 0) continue;
    Snapshot snapshot;
    tracker.save(snapshot);
    tracker = usualTracker();
    tracker.restore(snapshot);
  }
  EXPECT_NEAR(tracker.period(), 240, 0.01);
  const DataTable paths = tracker.tables({"ms"}).at(1);
  EXPECT_THAT(tableOf(paths.columns, paths.rows).at("period_ms"),
              testing::ElementsAre(testing::DoubleNear(240, 0.01)));
}

TEST(LongCore, APairCountsIfItTurnsOrLastsOrIsBornFarAway) {
  const auto countsFrom = [](double x, double period) {
    TipTracker tracker = usualTracker();
    tracker.add(0, {turningTip(0, 1, 0)});
    Tick tick = 0;
    while (tracker.count() < 3 && ++tick < 500) {
      const double turns = static_cast<double>(tick) / period;
      tracker.add(tick, {turningTip(0, 1, 0), turningTip(x, -1, turns), turningTip(x + 3, 1, turns)});
    }
    return tick - 1;
  };
  EXPECT_EQ(countsFrom(10, 82), 21);
  EXPECT_EQ(countsFrom(10, 1e9), 100);
  EXPECT_EQ(countsFrom(30, 1e9), 10);
}

TEST(TipPeriod, IsThatOfTheLastTurnsAndEndsWhenTheyDo) {
  TipTracker tracker = usualTracker();
  double turns = 0;
  for (Tick tick = 0; tick <= 1200; ++tick) {
    tracker.add(tick, {turningTip(5, -1, turns)});
    turns += tick < 600 ? 1.0 / 400 : 1.0 / 200;
    if (tick < 400) {
      ASSERT_TRUE(std::isnan(tracker.period()));
    }
  }
  EXPECT_NEAR(tracker.period(), 200, 0.01);

  Snapshot withoutTimers;
  tracker.save(withoutTimers);
  withoutTimers.erase("tips/timers");
  withoutTimers.erase("tips/offshoots");
  tracker.restore(withoutTimers);
  EXPECT_NEAR(tracker.period(), 200, 0.01);

  for (Tick tick = 1201; tick < 1450; ++tick) tracker.add(tick, {turningTip(5, -1, turns)});
  EXPECT_TRUE(std::isnan(tracker.period()));
}

TEST(LongCore, ARotorThatShedsTipsHasThePeriodOfItsCycleMap) {
  const auto run = startRun(experimentOf("tests/data/faults/tp06.toml"), testDevice());
  EXPECT_THAT(samplesUntil(*run, 1200).at("tips"), testing::Each(1));
  EXPECT_EQ(tableNamed(*run, "tip_paths").at("tip").size(), 1);
  EXPECT_NEAR(numberOf(*run, "tip_period_ms") / medianOf(*run, "cycle_ms"), 1, 0.03);
}

}  // namespace
}  // namespace rotorlab
