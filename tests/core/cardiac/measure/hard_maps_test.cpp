// Maps where the usual assumptions fail: a blocked wave, a shifted resting potential, a rotor.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "tests/core/cardiac/measure/measured_runs.h"

namespace rotorlab {
namespace {

TEST(Velocity, ABlockedWaveHasNone) {
  for (const auto& device : {testDevice(), std::shared_ptr<Device>()})
    EXPECT_TRUE(std::isnan(medianOf(*finishedRun("slider", "", {}, device), "velocity_mm_per_ms")));
  // A weak current fires the edge of its box later than the middle, which looks like a slow wave.
  const auto weak = finishedRun(
      "slider", "", {eventAt(0, "rest"), eventAt(0, "stimulate-box", "right=0.1 strength=8 duration=10")});
  EXPECT_FALSE(std::isnan(fieldNamed(*weak, "activation").at(0)));
  EXPECT_TRUE(std::isnan(medianOf(*weak, "velocity_mm_per_ms")));
}

TEST(Velocity, AWideStimulusLeavesThatOfTheWaveAlsoAfterRestoring) {
  const double usual = medianOf(*finishedRun("cv"), "velocity_mm_per_ms");
  const auto wide = finishedRun("cv", "", {eventAt(0, "stimulate-box", "right=0.6 strength=50 duration=2")});
  EXPECT_NEAR(medianOf(*wide, "velocity_mm_per_ms") / usual, 1, 0.05);
  const auto restored = startRun(wide->experiment(), testDevice());
  restored->restore(wide->save());
  EXPECT_THAT(fieldNamed(*restored, "velocity"),
              testing::Pointwise(testing::NanSensitiveFloatEq(), fieldNamed(*wide, "velocity")));
}

TEST(Duration, FollowsALiveChangeOfTheRestingPotential) {
  const auto live = finishedRun("potassium-live");
  EXPECT_NEAR(medianOf(*live, "apd_ms"), 272.6, 0.5);
  EXPECT_EQ(medianOf(*live, "apd_ms"), medianOf(*finishedRun("potassium", "cell.ions.Ko=10"), "apd_ms"));
  EXPECT_THAT(noticesOf(*live), testing::Not(HasSubstr("measure.repolarised")));
}

TEST(Duration, CellsThatStickOnTheirPlateauHaveNone) {
  const auto run = startRun(experimentOf("resting-sheet",
                                         "cell.model=beeler-reuter cell.drug.Ix1=0 cell.drug.IK1=0.8 "
                                         "tissue.shape=cable tissue.width=4 measure.maps=on",
                                         {eventAt(0, "stimulate-box", "right=0.3")}),
                            testDevice());
  ASSERT_EQ(samplesUntil(*run, 1500)["excited_percent"].back(), 100);
  EXPECT_TRUE(std::isnan(medianOf(*run, "apd_ms")));
  EXPECT_THAT(summaryOf(*run).results,
              testing::IsSupersetOf(Results{{"fired_percent", 100.0}, {"repolarised_percent", 0.0}}));
  EXPECT_THAT(noticesOf(*run), HasSubstr("very late or never"));
}

TEST(Duration, ALevelOfTheUsersIsKeptAndOneBelowTheRestIsReported) {
  const auto run = finishedRun("potassium-live", "measure.repolarised=-75");
  EXPECT_TRUE(std::isnan(medianOf(*run, "apd_ms")));
  EXPECT_THAT(noticesOf(*run),
              HasSubstr("with measure.repolarised = -75 mV their APD is too long or missing"));
}

/// Without diffusion, each cell has to give what a tissue of such cells does.
TEST(Duration, EachRegionAndEachPlaceInAGradientHasItsOwnLevel) {
  const auto durationsWith = [](const std::string& changes) {
    return fieldNamed(*finishedRun("potassium", "tissue.diffusion=0 solver.dt=0.02 " + changes,
                                   {eventAt(30, "stimulate-box", "left=0.3")}),
                      "apd");
  };
  const float plain = durationsWith("").at(0);
  const float high = durationsWith("cell.ions.Ko=10").at(15);
  ASSERT_GT(plain - high, 5);
  for (const char* changes :
       {"region.ill.where=x>2 region.ill.cell.ions.Ko=10", "spatial.cell.ions.Ko=1+x/3.75*4.6/5.4"}) {
    const std::vector<float> durations = durationsWith(changes);
    EXPECT_NEAR(durations.at(0), plain, 0.1) << changes;
    EXPECT_NEAR(durations.at(15), high, 0.1) << changes;
  }
  EXPECT_NEAR(durationsWith("spatial.cell.ions.Ko=1+x/3.75*4.6/5.4").at(10),
              durationsWith("cell.ions.Ko=8.466667").at(10), 0.3);
}

TEST(Duration, ABeatThatIsUnderWayAtASnapshotIsTimedAlsoWithoutItsFlags) {
  const Experiment paced =
      experimentOf("tests/data/faults/cv.toml", "cell.set=1", {eventAt(200, "stimulate-box", "right=0.1")});
  const auto run = startRun(paced, testDevice());
  run->advanceTo(260);
  Run::Moment moment = run->save();
  const double first = medianOf(*run, "apd_ms");
  run->advanceTo(450);
  const std::vector<float> second = fieldNamed(*run, "apd");
  ASSERT_GT(std::abs(medianOf(*run, "apd_ms") - first), 0.1);
  for (int round = 0; round < 2; ++round) {
    run->restore(moment);
    run->advanceTo(450);
    EXPECT_EQ(fieldNamed(*run, "apd"), second) << round;
    moment.state.erase("maps/under_way");
  }
}

TEST(Duration, ADrugReachesTheRegionsOfAPackedScenario) {
  const std::string packed = formatScenario(experimentOf("tests/data/faults/drug-regions.toml").resolved());
  for (const auto& [drug, duration] : {std::pair{"1", 264.4}, {"0.9", 74.6}, {"0.5", 45.1}}) {
    Scenario scenario = parseScenario(packed, "packed.toml");
    scenario.folder = "tests/data/faults";
    changeScenario(scenario, settingsFrom(std::string("cell.drug.j_si=") + drug));
    const auto run = startRun(prepare(scenario), testDevice());
    run->advanceTo(450);
    EXPECT_NEAR(medianOf(*run, "apd_ms"), duration, 0.3) << drug;
  }
}

TEST(Phase, OfARotorIsSpreadRoundTheCircle) {
  const auto run =
      finishedRun("thin-scroll", "tissue.shape=sheet tissue.width=60 tissue.height=60 measure.maps=on");
  run->advanceTo(500);
  // A spiral's phases are even over a disc round its core. Over any other area, they depend on the moment.
  const Table path = tableNamed(*run, "tips");
  const auto turn = static_cast<std::ptrdiff_t>(numberOf(*run, "tip_period_ms"));
  const auto coreAlong = [&](const char* axis) {
    return std::reduce(path.at(axis).end() - turn, path.at(axis).end()) / static_cast<double>(turn);
  };
  const Point core{coreAlong("x_mm"), coreAlong("y_mm")};
  // The tip meanders, and rounding decides where it is at any one moment. So three moments of a turn are
  // pooled.
  std::vector<float> phases;
  for (const Tick moment : {500, 545, 590}) {
    run->advanceTo(moment);
    const std::vector<float> map = fieldNamed(*run, "phase");
    for (std::size_t node = 0; node < map.size(); ++node) {
      const Point place = problemOf(run->experiment()).domain().positionOf(node);
      if (std::hypot(place.x - core.x, place.y - core.y) < 22) phases.push_back(map[node]);
    }
  }
  std::array<double, 12> shares{};
  for (const float phase : phases) {
    if (std::isnan(phase)) continue;
    const auto bin = static_cast<std::size_t>(std::clamp(6 * (phase / std::numbers::pi + 1), 0.0, 11.5));
    shares.at(bin) += 1.0 / static_cast<double>(phases.size());
  }
  EXPECT_THAT(shares, testing::Each(testing::DoubleNear(1.0 / 12, 0.035)));
}

TEST(Phase, IsTheShareOfAPacemakersCycleSinceTheLastBeat) {
  const auto run = finishedRun("cv", "cell.set=1", {eventAt(0, "pacemaker", "x=0 y=0 radius=30 period=200")});
  run->advanceTo(551);
  EXPECT_THAT(fieldNamed(*run, "phase"),
              testing::Each(testing::FloatNear(std::numbers::pi_v<float> / 2, 0.02F)));
}

TEST(Frequency, ARhythmBelowTheRangeOfTheSpectraIsReported) {
  const auto run = startRun(tissueOf("tissue.shape=cable tissue.width=3 measure.spectrum=on",
                                     {eventAt(5, "pacemaker", "x=0 radius=3 period=2000")}),
                            testDevice());
  run->advanceTo(2050);
  EXPECT_THAT(noticesOf(*run),
              HasSubstr("The centre beats at 0.5 Hz, but spectra reach only from 0.75 to 24 Hz"));
}

TEST(Filaments, AThinScrollHasOneAtEveryDepth) {
  for (const std::string depth : {"0.5", "1", "1.5", "2"})
    EXPECT_EQ(samplesUntil(*finishedRun("thin-scroll", "tissue.depth=" + depth), 100).at("filaments").back(),
              1)
        << depth;
}

}  // namespace
}  // namespace rotorlab
