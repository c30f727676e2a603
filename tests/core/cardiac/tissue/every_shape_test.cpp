#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/support/files.h"
#include "tests/support/tissue.h"

namespace rotorlab {
namespace {

/// A strand 30 mm long as a cable, a sheet or a slab, on which the same things are tried.
class EveryShape : public testing::TestWithParam<std::string> {
 public:
  static std::string strandOf(const std::string& shape) {
    return fmt::format("cell.set=1 tissue.shape={} tissue.width=30 tissue.dx=0.25 solver.dt=0.02 {} {} ",
                       shape, shape == "cable" ? "" : "tissue.height=1",
                       shape == "slab" ? "tissue.depth=0.5" : "");
  }

 protected:
  static std::string placeAt(double x) { return fmt::format("x={} y=0.25 z=0 ", x); }

  /// With the maps on, and a wave from the left end at 1 ms.
  static Experiment strand(const std::string& changes, std::vector<Event> events = {}) {
    events.push_back(eventAt(1, "stimulate-box", "right=0.06"));
    return tissueOf(strandOf(GetParam()) + "measure.maps=on measure.repolarised=-75 " + changes, events);
  }

  /// A map's value at x mm, once the wave has come and gone.
  static std::function<double(double)> mapOf(const Experiment& experiment, const std::string& key) {
    const auto run = startRun(experiment, testDevice());
    run->advanceTo(350);
    return
        [values = fieldNamed(*run, key)](double x) { return values.at(static_cast<std::size_t>(x / 0.25)); };
  }

  static double durationWith(const std::string& changes, double x) {
    return mapOf(strand(changes), "apd")(x);
  }
};

INSTANTIATE_TEST_SUITE_P(Tissue, EveryShape, testing::Values("cable", "sheet", "slab"),
                         [](const auto& test) { return test.param; });

TEST(OneTissue, APlaneWaveHasTheSameSpeedInACableASheetAndASlab) {
  for (const char* model : {"", "cell.model=ten-tusscher cell.set=epi"}) {
    std::vector<double> speeds;
    for (const char* shape : {"cable", "sheet", "slab"}) {
      const auto run = startRun(tissueOf(EveryShape::strandOf(shape) + "measure.maps=on " + model,
                                         {eventAt(0, "stimulate-box", "right=0.06")}),
                                testDevice());
      run->advanceTo(100);
      speeds.push_back(medianOf(*run, "velocity_mm_per_ms"));
    }
    EXPECT_GT(speeds[0], 0.3);
    EXPECT_THAT(speeds, testing::Each(testing::DoubleNear(speeds[0], 0.0005 * speeds[0]))) << model;
  }
}

TEST_P(EveryShape, AWaveCirclesARingInItsLengthOverItsSpeed) {
  const auto run = startRun(
      tissueOf(strandOf(GetParam()) + "tissue.width=100 tissue.periodic=x tissue.start=wave measure.maps=on"),
      testDevice());
  run->advanceTo(1500);
  EXPECT_NEAR(medianOf(*run, "cycle_ms") * medianOf(*run, "velocity_mm_per_ms"), 100, 0.5);
}

TEST_P(EveryShape, RegionsFromFormulasHaveTheirOwnConductivityAndScarBlocks) {
  const auto arrival = mapOf(
      strand("region.slow.where=x>14 region.slow.conductivity=0.5 scar.where=abs(x-26)<0.6"), "activation");
  EXPECT_NEAR((arrival(22) - arrival(18)) / (arrival(11) - arrival(7)), std::numbers::sqrt2, 0.06);
  EXPECT_TRUE(std::isnan(arrival(28)));
}

TEST_P(EveryShape, PaintGivesWhatAFormulaDoes) {
  const std::string slow = "region.slow.conductivity=0.5 region.slow.cell.p.tau_d=0.3 ";
  EXPECT_EQ(
      mapOf(strand(slow, {eventAt(0, "paint", placeAt(15) + "radius=40 region=slow")}), "activation")(25),
      mapOf(strand(slow + "region.slow.where=1"), "activation")(25));
}

TEST_P(EveryShape, FibrosisSlowsOrBlocksAWave) {
  EXPECT_FALSE(mapOf(strand("fibrosis.share=0.2 fibrosis.size=0.5"), "activation")(28) <=
               mapOf(strand(""), "activation")(28));
}

TEST_P(EveryShape, ADrugReachesEveryRegionWithoutItsOwnAlsoLiveAndAfterSaving) {
  const std::string regions = "region.far.where=x>15 region.far.cell.set=3 cell.set=3 ";
  const double plain = durationWith(regions, 25);
  const double drugged = durationWith("cell.set=3 cell.drug.j_si=0.5", 25);
  ASSERT_LT(drugged, 0.5 * plain);
  EXPECT_NEAR(durationWith(regions + "cell.drug.j_si=0.5", 25), drugged, 0.01);
  EXPECT_NEAR(mapOf(strand(regions, {eventAt(0, "set", "cell.drug.j_si=0.5")}), "apd")(25), drugged, 0.01);
  EXPECT_NEAR(durationWith(regions + "cell.drug.j_si=0.5 region.far.where=1 region.far.cell.drug.j_si=1", 25),
              plain, 0.01);

  const TemporaryFolder folder;
  writeFile(folder / "saved.toml", formatScenario(strand(regions).resolved()));
  EXPECT_NEAR(mapOf(experimentOf(folder / "saved.toml", "cell.drug.j_si=0.5"), "apd")(25), drugged, 0.01);
}

TEST_P(EveryShape, AFactorInSpaceGivesEachPlaceItsValueAndTheSliderStaysLive) {
  const std::string step = "cell.set=3 spatial.cell.drug.j_si=if(x<15,1,0.5) ";
  const auto varied = mapOf(strand(step), "apd");
  EXPECT_NEAR(varied(27), durationWith("cell.set=3 cell.drug.j_si=0.5", 27), 0.5);
  EXPECT_GT(varied(3), 2 * varied(27));
  EXPECT_NEAR(mapOf(strand(step, {eventAt(0, "set", "cell.drug.j_si=0.5")}), "apd")(27),
              durationWith("cell.set=3 cell.drug.j_si=0.25", 27), 0.5);
}

TEST_P(EveryShape, AFactorOnDiffusionGivesEachPlaceTheSpeedOfUniformTissue) {
  const auto arrival = mapOf(strand("spatial.tissue.diffusion=if(x<15,1,2)"), "activation");
  const auto slow = mapOf(strand(""), "activation");
  const auto fast = mapOf(strand("tissue.diffusion=0.2"), "activation");
  EXPECT_NEAR((arrival(11) - arrival(7)) / (slow(11) - slow(7)), 1, 0.002);
  EXPECT_NEAR((arrival(26) - arrival(22)) / (fast(26) - fast(22)), 1, 0.002);
}

TEST_P(EveryShape, ABrushReachesAcrossAPeriodicEdge) {
  const auto excitedBy = [](double x) {
    const Experiment ring = tissueOf(strandOf(GetParam()) + "tissue.periodic=x",
                                     {eventAt(0, "stimulate", placeAt(x) + "radius=3")});
    return samplesUntil(*startRun(ring, nullptr), 3).at("excited_percent");
  };
  EXPECT_GT(excitedBy(15).back(), 20);
  EXPECT_EQ(excitedBy(0.5), excitedBy(15));
}

TEST_P(EveryShape, AStimulusBetweenTicksDoesNotOvertakeAnEarlierEvent) {
  const auto centreAfter = [](double rest) {
    const Experiment experiment =
        tissueOf(strandOf(GetParam()), {eventAt(rest, "rest"), eventAt(1.5, "shock", "duration=1")});
    return samplesUntil(*startRun(experiment, nullptr), 4).at("Vm_centre_mV").back();
  };
  EXPECT_GT(centreAfter(1.2), -20);
  EXPECT_GT(centreAfter(1.5), -20);
  EXPECT_LT(centreAfter(1.8), -80);
}

TEST_P(EveryShape, AStimulusGivesItsExactChargeFromItsExactTime) {
  for (const auto& device : {testDevice(), std::shared_ptr<Device>()}) {
    const auto potentials = [&](const Event& event) {
      const std::string shape = strandOf(GetParam()).substr(std::string("cell.set=1").size());
      return samplesUntil(
                 *startRun(
                     tissueOf(shape + "cell.model=passive.mmt tissue.diffusion=0.05 solver.dt=0.1", {event}),
                     device),
                 5)
          .at("Vm_centre_mV");
    };
    EXPECT_THAT(potentials(eventAt(0.87, "shock", "strength=4 duration=0.25 ceiling=100")),
                testing::Pointwise(testing::DoubleNear(1e-5), {0.0, 0.52, 1.0, 1.0, 1.0, 1.0}));
    EXPECT_THAT(
        potentials(eventAt(0, "pacemaker",
                           placeAt(15) + "radius=40 strength=10 duration=0.2 period=1.45 ceiling=100")),
        testing::Pointwise(testing::DoubleNear(1e-5), {0.0, 2.0, 4.0, 5.0, 6.0, 8.0}));
  }
}

TEST_P(EveryShape, GoesBackAndReplaysBitForBitAcrossPaint) {
  const auto run = startRun(strand("border.cell.model=aliev-panfilov spatial.cell.p.tau_d=1+x/90",
                                   {eventAt(4.5, "pacemaker", placeAt(28) + "radius=2 period=17.3"),
                                    eventAt(8, "obstacle", placeAt(9) + "radius=0.3"),
                                    eventAt(12, "border", placeAt(20) + "radius=3"),
                                    eventAt(20, "erase", placeAt(15) + "radius=10")}),
                            testDevice());
  std::vector<Run::Moment> moments;
  for (const Tick tick : {5, 12, 15, 20}) {
    run->advanceTo(tick);
    moments.push_back(run->save());
  }
  run->advanceTo(40);
  const std::string checksum = run->stateChecksum();
  for (const Run::Moment& moment : moments) {
    run->restore(moment);
    fieldOf(*run, 0);
    run->advanceTo(40);
    EXPECT_EQ(run->stateChecksum(), checksum) << moment.tick;
  }
}

TEST(OneTissue, RotorsAreCountedInAThinWallAsInASheet) {
  const auto samplesOf = [](const std::string& shape, const std::shared_ptr<Device>& device) {
    return samplesUntil(
        *startRun(tissueOf("cell.set=1 tissue.dx=0.5 tissue.start=scroll-z measure.filaments=on " + shape),
                  device),
        100);
  };
  const Table sheet = samplesOf("tissue.shape=sheet tissue.width=40.5 tissue.height=40.5", testDevice());
  EXPECT_EQ(sheet.at("filaments").back(), 1);
  for (const double depth : {0.5, 1.0, 2.0}) {
    const Table wall = samplesOf(fmt::format("tissue.width=40 tissue.height=40 tissue.depth={}", depth),
                                 depth == 1 ? nullptr : testDevice());
    EXPECT_EQ(wall.at("tips"), sheet.at("tips")) << depth;
    EXPECT_EQ(wall.at("filaments").back(), 1) << depth;
    EXPECT_NEAR(wall.at("filament_length_mm").back(), depth, 0.01);
  }
}

TEST(OneTissue, TipsAreFoundInAFlatWallOfAnyOutline) {
  const Experiment disc = tissueOf(
      "cell.set=1 tissue.shape=ring tissue.diameter=50 tissue.wall=25 tissue.depth=0.5 "
      "tissue.start=scroll-z");
  for (const auto& device : {testDevice(), std::shared_ptr<Device>()})
    EXPECT_EQ(samplesUntil(*startRun(disc, device), 40).at("tips").back(), 1);
}

TEST(OneTissue, ASnapshotWithARegionThatTheTissueLacksIsRefused) {
  const auto run = startRun(tissueOf(EveryShape::strandOf("cable")), nullptr);
  auto moment = run->save();
  moment.state.put("state/labels", std::vector<Label>(120, 900));
  EXPECT_THAT(refusalOf([&] { run->restore(moment); }), HasSubstr("regions do not fit"));
}

TEST(OneTissue, CircularFibresCarryAWaveRoundFasterThanOut) {
  const auto run = startRun(tissueOf("cell.set=1 tissue.shape=sheet tissue.width=20 tissue.height=20 "
                                     "tissue.dx=0.125 tissue.diffusion=0.2 tissue.anisotropy=4 "
                                     "solver.dt=0.01 measure.maps=on tissue.fibre_angle=1 "
                                     "spatial.tissue.fibre_angle=90+atan2(y,x)*180/pi",
                                     {eventAt(0, "stimulate", "x=0 y=0 radius=4")}),
                            testDevice());
  run->advanceTo(80);
  // The wave crosses the fibres everywhere, so it stays a circle.
  const std::vector<float> arrival = fieldNamed(*run, "activation");
  EXPECT_NEAR(arrival[96 * 160 + 72] / arrival[120], 1, 0.04);
  EXPECT_NEAR(arrival[120 * 160UL] / arrival[120], 1, 0.001);
}

TEST(OneTissue, ARegionWithAnotherSetTakesTheDrugButKeepsItsSet) {
  const Parameters parameters =
      tissueOf(
          "cell.model=ten-tusscher tissue.width=2 tissue.height=2 tissue.depth=2 cell.drug.IKr=0.5 "
          "region.m.where=transmural>0.5 region.m.cell.set=mid")
          .parameters;
  EXPECT_EQ(parameters.number("region.m.cell.drug.ikr.I"), 0.5);
  EXPECT_TRUE(std::ranges::any_of(parameters.keys(), [&](const std::string& key) {
    return key.starts_with("cell.") && key != "cell.set" &&
           parameters.value(key) != parameters.value("region.m." + key);
  }));
}

TEST(OneTissue, FormulasHaveTheFunctionsThatGradientsNeed) {
  const auto run = startRun(tissueOf("tissue.shape=sheet tissue.width=5 tissue.height=5 tissue.dx=1 "
                                     "spatial.cell.p.k=9+atan2(y-2,x-2)+tanh(x-y)+min(x,y)*max(x,2)"),
                            nullptr);
  const std::vector<float> values = fieldNamed(*run, "spatial.cell.p.k");
  for (std::size_t node = 0; node < 25; ++node) {
    const auto [x, y, z] = problemOf(run->experiment()).domain().positionOf(node);
    EXPECT_NEAR(values[node],
                9 + std::atan2(y - 2, x - 2) + std::tanh(x - y) + std::min(x, y) * std::max(x, 2.0), 1e-5)
        << node;
  }
}

TEST(OneTissue, WhatIsDroppedOrDoesNothingIsSaid) {
  Scenario scenario = experimentOf("resting-sheet",
                                   "tissue.width=8 tissue.height=8 scar.where=x<4 "
                                   "region.slw.conductivity=0.1 spatial.cell.drug.j_so=2",
                                   {eventAt(1, "stimulate", "x=1 y=4 radius=1")})
                          .scenario;
  changeScenario(scenario, settingsFrom("cell.model=aliev-panfilov"));
  const auto run = startRun(prepare(scenario), nullptr);
  run->advanceTo(3);
  EXPECT_THAT(noticesOf(*run),
              AllOf(HasSubstr("no longer apply: spatial.cell.drug.j_so."), HasSubstr("'slw' starts empty"),
                    HasSubstr("A stimulus at 1 ms lies wholly in scar")));
}

TEST(OneTissue, BadFormulasAndRegionsAreRefusedWithTheirCause) {
  const auto refusalWith = [](const std::string& changes) {
    return refusalOf([&] { tissueOf(EveryShape::strandOf("sheet") + changes); });
  };
  EXPECT_THAT(refusalWith("spatial.cell.p.tau_d=1+w"), HasSubstr("unknown name 'w'"));
  EXPECT_THAT(refusalWith("spatial.cell.p.tau_d=1/x"), HasSubstr("no finite value at (0, 0) mm"));
  EXPECT_THAT(refusalWith("spatial.tissue.diffusion=1-x/10"), HasSubstr("is -0.025 at (10.25, 0) mm"));
  EXPECT_THAT(refusalWith("spatial.tissue.dx=2"), HasSubstr("tissue.dx cannot vary in space"));
  EXPECT_THAT(refusalWith("spatial.cell.p.tau_dd=2"), HasSubstr("Did you mean 'cell.p.tau_d'"));
  EXPECT_THAT(refusalWith("region.scar.where=1"), HasSubstr("scar.where"));
  EXPECT_THAT(refusalWith("scar.where=1<x<2"), AllOf(HasSubstr("scar.where"), HasSubstr("with 'and'")));
  EXPECT_THAT(refusalWith("scar.where=1"), HasSubstr("no living tissue"));
  EXPECT_THAT(noticesOf(*startRun(tissueOf(EveryShape::strandOf("sheet") + "region.a.where=x>99"), nullptr)),
              HasSubstr("No part of the tissue is in the region 'a'"));
}

}  // namespace
}  // namespace rotorlab
