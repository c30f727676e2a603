#include "core/cardiac/conduction/conduction_system.h"

#include <algorithm>

#include "tests/support/heart.h"

namespace rotorlab {
namespace {

/// A sinus node, an AV node, and 15 mm of Purkinje fibre. Node 0 of the muscle is at the fibre's end, and
/// node 1 at the AV node's atrial end.
class ShortNetwork {
 public:
  explicit ShortNetwork(const std::string& changes) : system(network()) {
    ParameterReader reader(settingsFrom(changes));
    ConductionSystem::declare(reader, false);
    system.update(reader.finish());
  }

  /// When each stimulus of a node begins. The muscle at node 0 is excited from `beat` on, for 200 ms.
  std::vector<double> stimuliOf(std::int32_t node, int until, double beat = HUGE_VAL) {
    std::vector<double> times;
    for (int time = 0; time < until; ++time) {
      system.sense(time, std::array{time >= beat && time < beat + 200 ? 10.0 : -85.0, -85.0});
      if (std::ranges::count(system.advance(time, time + 1), node) > 0 &&
          (times.empty() || time > times.back() + 5))
        times.push_back(time);
    }
    return times;
  }

  ConductionSystem system;

 private:
  static std::shared_ptr<ConductionNetwork> network() {
    using Tract = ConductionNetwork::Tract;
    return std::make_shared<ConductionNetwork>(ConductionNetwork{
        {{{0, 0, 0}, 200}, {{1, 0, 0}, 60, 1}, {{2, 0, 0}, 200}, {{17, 0, 0}, 330, 0}},
        {{{0, 1}, Tract::Unseen, 40}, {{1, 2}, Tract::AvNode}, {{2, 3}, Tract::Purkinje, 15}},
        {{3, 0, {0}}, {1, 1, {1}}},
        0,
        1,
        2});
  }
};

TEST(ConductionSystem, DelaysAddUpAndTheSinusNodeKeepsItsRate) {
  const std::vector<double> times = ShortNetwork("conduction.rate=50").stimuliOf(0, 3000);
  EXPECT_THAT(times, testing::ElementsAre(60 + 40 + 60 + 10 + 3, 1373, 2573));
}

TEST(ConductionSystem, TheAvDelayGrowsWithTheRateUntilBeatsAreDropped) {
  double before = 0;
  for (const int rate : {60, 100, 125}) {
    const std::vector<double> times =
        ShortNetwork("conduction.rate=" + std::to_string(rate)).stimuliOf(0, 6000);
    const double delay = times.at(4) - 4 * 60'000.0 / rate;
    EXPECT_GT(delay, before + 3) << rate;
    before = delay;
  }
  EXPECT_LT(ShortNetwork("conduction.rate=200").stimuliOf(0, 6000).size(), 15);
}

TEST(ConductionSystem, TheBundleOfHisTakesOverWhenTheNodeIsBlocked) {
  EXPECT_THAT(
      intervalsOf(ShortNetwork("conduction.av_node=blocked conduction.escape_rate=40").stimuliOf(0, 5000)),
      testing::ElementsAre(1500, 1500));
}

TEST(ConductionSystem, AnImpulseFromTheMuscleRunsBackwardsUnlessTheFibreIsCut) {
  constexpr const char* silent = "conduction.rate=0 conduction.escape_rate=0";
  EXPECT_THAT(ShortNetwork(silent).stimuliOf(1, 600, 100), testing::ElementsAre(100 + 10 + 10 + 60 + 3));
  ShortNetwork cut(silent);
  cut.system.setCut({Bounds{{10, 0, 0}, {10, 0, 0}}.widenedBy(1), {10, 0, 0}, {10, 0, 0}, 1}, true);
  EXPECT_THAT(cut.stimuliOf(1, 600, 100), testing::IsEmpty());
  EXPECT_EQ(cut.system.glowAt(600).at(2), wire_glow::cut);
}

TEST(ConductionSystem, LeavesExcitedMuscleAlone) {
  EXPECT_THAT(ShortNetwork("").stimuliOf(0, 500, 171), testing::IsEmpty());
}

}  // namespace
}  // namespace rotorlab
