#include <algorithm>
#include <cmath>
#include <numeric>

#include "tests/support/fixtures.h"

// What each built-in 3D scenario promises.
namespace rotorlab {
namespace {

struct Filaments {
  std::size_t count = 0;
  std::size_t looseEnds = 0;
};

/// Joins the segments that share an end. Those of fewer than three segments are noise.
Filaments filamentsAt(Run& run, Tick tick) {
  run.advanceTo(tick);
  const std::shared_ptr<const Field> field = interiorOf(run).segments;
  const std::span<const float> ends = field->values();
  std::vector<std::size_t> group(ends.size() / 6);
  std::iota(group.begin(), group.end(), 0);
  Filaments found{.looseEnds = 2 * group.size()};
  for (std::size_t a = 0; a < ends.size(); a += 3) {
    for (std::size_t b = 0; b < a / 6 * 6; b += 3) {
      if (std::hypot(ends[a] - ends[b], ends[a + 1] - ends[b + 1], ends[a + 2] - ends[b + 2]) > 1e-4)
        continue;
      found.looseEnds -= 2;
      std::ranges::replace(group, std::size_t{group[a / 6]}, std::size_t{group[b / 6]});
    }
  }
  for (std::size_t id = 0; id < group.size(); ++id) found.count += std::ranges::count(group, id) >= 3 ? 1 : 0;
  return found;
}

bool reachesSixFilaments(Run& run, Tick from, Tick to) {
  for (Tick tick = from; tick <= to; tick += 50) {
    if (filamentsAt(run, tick).count >= 6) return true;
  }
  return false;
}

TEST(TissueScenario, TheScrollWaveKeepsOneFilamentThroughTheWall) {
  const auto run = startRun(experimentOf("scroll-wave"), testDevice());
  for (const Tick tick : {0, 1000, 2000}) {
    EXPECT_EQ(filamentsAt(*run, tick).count, 1) << tick;
    EXPECT_EQ(filamentsAt(*run, tick).looseEnds, 2) << tick;
  }
}

TEST(TissueScenario, TheScrollRingIsOneClosedFilament) {
  const auto run = startRun(experimentOf("scroll-ring"), testDevice());
  for (const Tick tick : {600, 1200}) {
    EXPECT_EQ(filamentsAt(*run, tick).count, 1) << tick;
    EXPECT_EQ(filamentsAt(*run, tick).looseEnds, 0) << tick;
  }
}

TEST(TissueScenario, ReentryCirclesTheScarUntilALineIsAblated) {
  const auto run = startRun(experimentOf("scar-reentry"), testDevice());
  run->advanceTo(3000);
  EXPECT_GT(run->takeSamples().last(2), 5);
  run->post(eventAt(0, "obstacle", "x=40 y=40 z=2 y2=0 radius=4"));
  run->advanceTo(4000);
  EXPECT_EQ(run->takeSamples().last(2), 0);
}

TEST(TissueScenario, TheAtriumFibrillatesUntilAShock) {
  const auto run = startRun(experimentOf("atrial-fibrillation"), testDevice());
  EXPECT_TRUE(reachesSixFilaments(*run, 1000, 3000));
  press(*run, "shock");
  run->advanceTo(run->tick() + 600);
  EXPECT_EQ(run->takeSamples().last(2), 0);
}

TEST(TissueScenario, TheVentriclesTwoFilamentsMultiply) {
  const auto run = startRun(experimentOf("ventricular-fibrillation"), testDevice());
  EXPECT_EQ(filamentsAt(*run, 300).count, 2);
  EXPECT_TRUE(reachesSixFilaments(*run, 1500, 5000));
}

}  // namespace
}  // namespace rotorlab
