#include <algorithm>
#include <cmath>

#include "core/cardiac/cell/cell_parameters.h"
#include "tests/support/fixtures.h"

// What each built-in scenario promises. A row of the series is a millisecond.
namespace rotorlab {
namespace {

using testing::Each;

std::vector<double> tipsFrom(const Series& series, std::size_t first) {
  std::vector<double> tips;
  for (std::size_t row = first; row < series.rowCount(); ++row) tips.push_back(series.at(row, 2));
  return tips;
}

TEST(CardiacScenario, SpiralKeepsOneTipForAMinute) {
  const Experiment experiment = experimentOf("spiral");
  EXPECT_GE(experiment.description().scene<GridOutput>().grid.nodeCount(), 256 * 256);
  EXPECT_THAT(tipsFrom(seriesOf(experiment, 60'000), 0), Each(1));
}

TEST(CardiacScenario, WangRotorFollowsTheAuthorsLog) {
  Table log = readCsv("tests/data/wang2014_centre_node.csv");
  for (const auto& [changes, column] :
       {std::pair("", "Vm_512_mV"), std::pair("tissue.dx=0.390625", "Vm_256_mV")}) {
    const Series series = seriesOf(experimentOf("wang-rotor", changes), 100);
    ASSERT_EQ(log[column].size(), 20);
    double worst = 0;
    for (std::size_t row = 1; row < log[column].size(); ++row) {
      worst = std::max(
          worst, std::abs(series.at(static_cast<std::size_t>(log["time_ms"][row]), 1) - log[column][row]));
    }
    RecordProperty(column, std::to_string(worst));
    EXPECT_LT(worst, 0.75) << column;
  }
}

TEST(CardiacScenario, WangRotorKeepsOneTip) {
  EXPECT_THAT(tipsFrom(seriesOf(experimentOf("wang-rotor"), 1000), 100), Each(1));
}

TEST(CardiacScenario, WangBreakupHasFiveTipsLate) {
  EXPECT_GE(seriesOf(experimentOf("wang-breakup"), 1400).last(2), 5);
}

TEST(CardiacScenario, BeelerReuterRotorKeepsOneTip) {
  EXPECT_THAT(tipsFrom(seriesOf(experimentOf("br-rotor"), 2000), 450), Each(1));
}

TEST(CardiacScenario, BeelerReuterBreakupReachesThreeTips) {
  EXPECT_GE(std::ranges::max(tipsFrom(seriesOf(experimentOf("br-breakup"), 2000), 0)), 3);
}

class SmallSheetModel : public testing::TestWithParam<std::string> {};

TEST_P(SmallSheetModel, S1S2MakesASpiralAndAShockEndsIt) {
  const auto run = startRun(experimentOf("spiral", "cell.model=" + GetParam()), testDevice());
  run->advanceTo(100);
  EXPECT_GE(run->takeSamples().last(2), 1) << "The spiral that it starts with.";
  press(*run, "s1s2");
  do run->advanceTo(run->tick() + 20);
  while (run->takeSamples().last(2) == 0 && run->tick() < 2000);
  run->advanceTo(run->tick() + 400);
  EXPECT_GE(run->takeSamples().last(2), 1);
  press(*run, "shock");
  run->advanceTo(run->tick() + 500);
  EXPECT_LT(std::ranges::max(potentialsOf(*run)), -70);
}

// The spirals of the other three need sheets that only a graphics card can run. See lasting_spirals_test.cpp.
INSTANTIATE_TEST_SUITE_P(CardiacScenario, SmallSheetModel,
                         testing::Values("aliev-panfilov", "beeler-reuter", "courtemanche",
                                         "drouhard-roberge", "fenton-karma", "mitchell-schaeffer",
                                         "modified-mitchell-schaeffer", "ten-tusscher",
                                         "textbook-ventricle"));

TEST(CardiacScenario, S1S2LeavesOneLastingSpiralOnTheRestingSheet) {
  const auto run = startRun(experimentOf("resting-sheet"), testDevice());
  press(*run, "s1s2");
  run->advanceTo(3000);
  EXPECT_THAT(tipsFrom(run->takeSamples(), 500), Each(1));
  press(*run, "shock");
  run->advanceTo(3400);
  EXPECT_LT(std::ranges::max(potentialsOf(*run)), -70);
}

TEST(SheetScenarios, TheFibroticSheetKeepsItsSpiralAndTheRingItsWave) {
  EXPECT_GE(samplesUntil(*startRun(experimentOf("fibrotic-sheet"), testDevice()), 1000).at("tips").back(), 1);
  EXPECT_THAT(
      samplesUntil(*startRun(experimentOf("cable-ring"), testDevice()), 2000).at("excited_percent").back(),
      AllOf(testing::Gt(10), testing::Lt(90)));
}

}  // namespace
}  // namespace rotorlab
