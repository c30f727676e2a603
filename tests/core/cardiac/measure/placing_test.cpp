// What becomes of the stimuli and instruments that a user places, and what the user is told of it.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/core/cardiac/measure/measured_runs.h"

namespace rotorlab {
namespace {

std::string noticesAfter(const std::vector<Event>& events) {
  const auto run = startRun(
      experimentOf("resting-sheet", "tissue.width=8 tissue.height=4 tissue.dx=0.25", events), nullptr);
  run->takeNotices();
  run->advanceTo(3);
  return noticesOf(*run);
}

TEST(Stimuli, ChargeTheMembraneForExactlyTheirDuration) {
  for (const double duration : {0.2, 0.6, 1.0, 1.4}) {
    Scenario scenario = loadScenario("tests/data/faults/cv.toml");
    scenario.events.at(0).arguments = settingsFrom(fmt::format("right=1 strength=4 duration={}", duration));
    const std::vector<double> centre =
        samplesUntil(*startRun(prepare(scenario), testDevice()), 3).at("Vm_centre_mV");
    // The membrane leaks a little while it is charged.
    EXPECT_NEAR((std::ranges::max(centre) - centre[0]) / (4 * duration), 0.95, 0.05) << duration;
  }
}

TEST(Stimuli, ThatDoNotActAsAskedAreReported) {
  const auto saidOf = [](const char* action, const char* arguments) {
    return noticesAfter({eventAt(1, action, arguments)});
  };
  EXPECT_EQ(saidOf("pacemaker", "x=2 y=2"), "");
  EXPECT_EQ(saidOf("stimulate-box", "right=0"), "");
  EXPECT_THAT(saidOf("stimulate", "x=2 y=2 radius=0.1"),
              HasSubstr("radius of 0.1 mm, but nodes are 0.25 mm apart, so it acts on 1 whole node."));
  EXPECT_THAT(saidOf("stimulate-box", "right=0.01"), HasSubstr("acts on 16 whole nodes"));
  EXPECT_THAT(saidOf("stimulate-block", "x=2.05 x2=2.2 y=0 y2=3"), HasSubstr("lies between nodes"));
  EXPECT_THAT(saidOf("pacemaker", "x=2 y=2 period=5 duration=8"), HasSubstr("its current never stops"));
}

TEST(Stimuli, ADragOverScarIsReportedOnlyAFewTimes) {
  std::vector<Event> events(20, eventAt(1, "stimulate", "x=2 y=2 radius=0.5"));
  for (std::size_t i = 0; i < events.size(); ++i)
    events[i].arguments["x"].value = 1.6 + 0.4 * static_cast<double>(i % 3);
  events.push_back(eventAt(0, "obstacle", "x=2 y=2 radius=1.5"));
  const std::string said = noticesAfter(events);
  EXPECT_EQ(std::ranges::count(said, '('), 3) << said;
  EXPECT_THAT(said, testing::EndsWith("Further ones like it are not reported."));
}

TEST(Probes, AndStimuliInAHoleOrInScarAreReported) {
  EXPECT_THAT(
      noticesOf(*finishedRun("hole")),
      AllOf(HasSubstr("A stimulus at 0 ms lies wholly in scar or outside the tissue"),
            HasSubstr("Probe 1 at (12, 12, 1) mm lies in scar or outside the tissue, so it is moved")));
  EXPECT_THAT(
      noticesOf(*finishedRun("layers")),
      AllOf(HasSubstr(
                "Probe 2 at (8.5, 0.5, 0.5) mm lies in scar or outside the tissue, so it is moved 2.5 mm"),
            testing::Not(HasSubstr("Probe 1"))));
  EXPECT_THAT(noticesAfter({eventAt(0, "probe", "x=2 y=2"), eventAt(1, "obstacle", "x=2 y=2 radius=1")}),
              HasSubstr("reads a cell that is cut off"));
}

TEST(Electrodes, TheFourthReadsWhatTheFirstWouldInItsPlace) {
  const auto run = finishedRun("four-electrodes");
  EXPECT_THAT(noticesOf(*run), testing::Not(HasSubstr("electrode")));
  Scenario alone = loadScenario("tests/data/faults/four-electrodes.toml");
  alone.events.erase(alone.events.begin() + 1, alone.events.begin() + 4);
  const double expected = samplesUntil(*startRun(prepare(alone), testDevice()), 20).at("ecg1_mV").back();
  EXPECT_GT(expected, 0);
  EXPECT_EQ(samplesUntil(*run, 20).at("ecg4_mV").back(), expected);
}

TEST(Electrodes, OneOffTheTissueIsRefusedAndOneTooCloseIsReported) {
  EXPECT_THAT(refusalOf([] { finishedRun("far-electrode"); }), HasSubstr("x = 60 mm is out of range"));
  EXPECT_THAT(noticesAfter({eventAt(1, "electrode", "x=2 y=2 distance=0.1")}),
              HasSubstr("within one node spacing"));
  EXPECT_EQ(noticesAfter({eventAt(1, "electrode", "x=2 y=2 distance=0.25")}), "");
}

TEST(Instruments, OneTooManyAndALineWithoutLengthAreReported) {
  EXPECT_THAT(noticesAfter(std::vector(9, eventAt(1, "probe", "x=2 y=3"))),
              HasSubstr("The probe at (2, 3) mm is left out"));
  EXPECT_THAT(noticesAfter(std::vector(9, eventAt(1, "electrode", "x=2 y=3"))),
              HasSubstr("The electrode over (2, 3) mm is left out"));
  EXPECT_THAT(noticesAfter({eventAt(1, "line", "x=2 y=3")}), HasSubstr("A line without length"));
}

TEST(Erase, CanStopAPacemakerAlone) {
  Scenario scenario = loadScenario("tests/data/faults/burst.toml");
  const auto samplesWith = [&](const char* what) {
    scenario.events.back().arguments["what"] = {what};
    return samplesUntil(*startRun(prepare(scenario), testDevice()), 900);
  };
  const auto highestLate = [](const std::vector<double>& values) {
    return *std::max_element(values.end() - 180, values.end());
  };
  const Table stopped = samplesWith("pacemakers");
  EXPECT_NEAR(highestLate(stopped.at("Vm_probe1_mV")), -85, 1);
  EXPECT_NEAR(stopped.at("ecg1_mV").back(), 0, 1e-3);

  const Table paced = samplesWith("probes");
  EXPECT_GT(highestLate(paced.at("Vm_centre_mV")), -40);
  EXPECT_TRUE(std::isnan(paced.at("Vm_probe1_mV").back()));
  EXPECT_FALSE(std::isnan(paced.at("ecg1_mV").back()));
  EXPECT_TRUE(std::isnan(samplesWith("all").at("ecg1_mV").back()));
}

}  // namespace
}  // namespace rotorlab
