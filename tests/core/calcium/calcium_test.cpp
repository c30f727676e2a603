#include "core/calcium/scan/line_scan.h"
#include "core/simulation/fingerprint.h"
#include "core/support/files.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

std::unique_ptr<Run> smallCell(const std::string& changes, const std::vector<Event>& events = {}) {
  return startRun(experimentOf("t-tubule", "grid.h=0.2 geometry.depth=2 " + changes, events), testDevice());
}

TEST(Calcium, StartsWithThePapersBuffersAndTheKnownFluxes) {
  const Table held = samplesUntil(*smallCell("clamp.count=0"), 0);
  EXPECT_NEAR(held.at("CaFluo3_uM")[0], 11.917098, 1e-6);
  EXPECT_NEAR(held.at("CaATP_uM")[0], 0.129935, 1e-6);
  EXPECT_NEAR(held.at("CaCaM_uM")[0], 0.967742, 1e-6);
  EXPECT_NEAR(held.at("ncx_uM_per_ms")[0], -1.684076e-3, 1e-9);
  EXPECT_NEAR(held.at("pump_uM_per_ms")[0], -5.833333e-4, 1e-9);
  const Table pulsed = samplesUntil(*smallCell(""), 0);
  EXPECT_NEAR(pulsed.at("ncx_uM_per_ms")[0], 4.112503e-3, 1e-9);
  EXPECT_NEAR(pulsed.at("leak_uM_per_ms")[0], 1.453099e-3, 1e-9);
}

TEST(Calcium, RestStaysAtRest) {
  for (const char* changes :
       {"clamp.duration=0", "lcc.amplitude=0 clamp.pulse=-50 solver.method=meshless meshless.scatter=0.2",
        "clamp.count=0 ncx.tubule_density=3 pump.tubule_density=0 ncx.na_in=6 clamp.hold=-80 sr.uptake=on "
        "fluo3.total=0 troponin.total=0"}) {
    const auto run = smallCell(changes);
    run->advanceTo(30);
    for (const float calcium : potentialsOf(*run)) ASSERT_NEAR(calcium, 0.1, 1e-7) << changes;
  }
}

TEST(Calcium, AConstantFluxGivesTheExactParabola) {
  const auto run = smallCell(
      "geometry.tubule_width=0 fluo3.total=0 atp.total=0 calmodulin.total=0 troponin.total=0 ncx.rate=0 "
      "pump.rate=0 lcc.rise=0 lcc.plateau=1 "
      "solver.precision=double",
      {eventAt(0, "probe", "x=1 y=1 z=2"), eventAt(0, "probe", "x=1 y=1 z=0")});
  const Table series = samplesUntil(*run, 30);
  EXPECT_NEAR(series.at("Ca_uM").back(), 0.1 + 0.2 * 30, 1e-9);
  EXPECT_NEAR(series.at("Ca_P5_uM").back() - series.at("Ca_P6_uM").back(), 0.2 * 2 / 0.39, 1e-6);
}

TEST(Calcium, PulsesEndOnTheirEdgesAndRepeat) {
  const auto run = smallCell(
      "ncx.rate=0 pump.rate=0 lcc.rise=0 lcc.plateau=1 clamp.start=0.301 clamp.duration=1.237 "
      "clamp.period=3.3 clamp.count=3",
      {eventAt(15, "pulse")});
  const Table series = samplesUntil(*run, 20);
  EXPECT_NEAR(series.at("net_influx_uM")[14], 3 * 1.237 * 0.2, 1e-6);
  EXPECT_NEAR(series.at("net_influx_uM")[20], 4 * 1.237 * 0.2, 1e-6);
  EXPECT_EQ(series.at("V_mV")[4], 10);
  EXPECT_EQ(series.at("V_mV")[5], -50);
}

TEST(Calcium, ASparkReleasesItsChargeAndTheReticulumTakesItBack) {
  const auto run = smallCell("clamp.count=0", {eventAt(1, "spark", "x=0.45 y=0.5 z=1 duration=2.5"),
                                               eventAt(10, "set", "sr.uptake=on")});
  const Table series = samplesUntil(*run, 100);
  const double released = 2 * 5.182 * 2.5 / numberOf(*run, "volume_um3");
  EXPECT_NEAR(series.at("net_release_uM")[10], released, 1e-3);
  EXPECT_LT(series.at("net_release_uM")[100], 0.9 * released);
  EXPECT_LT(std::abs(series.at("imbalance_uM")[100]), 1e-5);
}

TEST(Calcium, TheSparkScenarioKeepsItsPromise) {
  const auto run = startRun(experimentOf("spark"), testDevice());
  run->advanceTo(11);
  EXPECT_GT(std::ranges::max(potentialsOf(*run)), 10);
  EXPECT_GT(plotsOf(*run).at(0).raster.value_or(Raster()).info.maximum, 2);
}

TEST(Calcium, TheLTypeFluxIsABellInTheVoltage) {
  const auto peakAt = [](const std::string& changes) {
    return samplesUntil(*smallCell(changes), 4).at("lcc_uM_per_ms").back() / 0.2;
  };
  const std::map<int, double> factors = {{-80, 0},   {-50, 0},    {-30, 0.106}, {-20, 0.332}, {-10, 0.779},
                                         {0, 1.130}, {20, 0.675}, {30, 0.405},  {50, 0.120},  {80, 0.007}};
  for (const auto& [voltage, factor] : factors)
    EXPECT_NEAR(peakAt("clamp.pulse=" + std::to_string(voltage)), factor, 6e-4) << voltage;
  EXPECT_NEAR(peakAt("clamp.pulse=10"), 1, 1e-12);
  EXPECT_NEAR(peakAt("clamp.pulse=-50 lcc.follows_voltage=off"), 1, 1e-12);
}

TEST(Calcium, AScenarioSavedBeforeTheFluxFollowedTheVoltageKeepsItsFlux) {
  Scenario earlier = experimentOf("t-tubule", "grid.h=0.2 geometry.depth=2 clamp.pulse=-20").resolved();
  earlier.asSaved.derived.erase("lcc.follows_voltage");
  const TemporaryFolder folder;
  writeFile(folder / "earlier.toml", formatScenario(earlier));
  const Experiment opened = prepare(loadScenario(folder / "earlier.toml"));
  EXPECT_NEAR(samplesUntil(*startRun(opened, nullptr), 4).at("lcc_uM_per_ms").back(), 0.2, 1e-12);
  EXPECT_EQ(Fingerprint::ofSaved(earlier, opened, 4).differenceFrom({opened, 4}), std::nullopt);
}

TEST(Calcium, TheMicroscopeAddsTheVarianceOfItsGaussian) {
  const auto varianceOfGlow = [](const std::string& blur) {
    const auto run =
        startRun(experimentOf("t-tubule", "clamp.count=0 geometry.tubule_width=0 geometry.width=0.4 " + blur,
                              {eventAt(0, "spark", "x=0.2 y=0.2 z=3.5 current=0.3 duration=1"),
                               eventAt(0, "scan", "x=0.2 y=0.2 z=0 z2=7")}),
                 testDevice());
    run->advanceTo(2);
    const Series glow = tablesOf(*run).at(1).rows;
    double sum = 0;
    double squares = 0;
    for (std::size_t point = 0; point <= 70; ++point) {
      sum += glow.last(1 + point) - 1;
      squares += (glow.last(1 + point) - 1) * std::pow(0.1 * static_cast<double>(point) - 3.5, 2);
    }
    return squares / sum;
  };
  EXPECT_NEAR(varianceOfGlow("scan.blur=on scan.blur_z=1") - varianceOfGlow(""), 1 / (8 * std::log(2)),
              0.002);
}

TEST(LineScan, MeasuresASparkOfKnownShape) {
  LineScan scan;
  scan.place({0, 0, 0}, {10, 0, 0}, 0.05);
  std::vector<std::string> notices;
  for (int time = 0; time < 100; ++time) {
    std::vector<double> brightness(scan.points().size());
    std::ranges::transform(scan.points(), brightness.begin(), [&](Point point) {
      return 1 + 0.8 * std::exp2(-std::pow(2 * (point.x - 4) / 1.7, 2) - std::pow(2 * (time - 30) / 21.0, 2));
    });
    scan.add(time, brightness, brightness, notices);
    if (time == 35) {
      EXPECT_THAT(scan.plot(1, 100).text, HasSubstr("not over"));
    }
  }
  std::map<std::string, Value> results;
  std::ranges::copy(scan.sparkResults(), std::inserter(results, results.end()));
  EXPECT_NEAR(std::get<double>(results.at("spark_amplitude")), 0.8, 1e-6);
  EXPECT_NEAR(std::get<double>(results.at("spark_width_um")), 1.7, 0.005);
  EXPECT_NEAR(std::get<double>(results.at("spark_duration_ms")), 21, 0.05);
}

TEST(LineScan, TheBrightestSpotIsOfTheRowsThatItStillHas) {
  LineScan scan;
  scan.place({}, {1, 0, 0}, 1);
  const auto peakOf = [](const LineScan& of) { return std::get<double>(of.sparkResults().front().second); };
  std::vector<std::string> notices;
  Snapshot early;
  for (int row = 0; row <= LineScan::mostRows; ++row) {
    scan.add(row, {0, 0}, {NAN, row == 10 ? 3.0 : 1.0 + (row == 9000 ? 1 : 0)}, notices);
    if (row == 20) scan.save(early);
  }
  EXPECT_EQ(peakOf(scan), 2);
  scan.restore(early);
  EXPECT_EQ(peakOf(scan), 3);
  const Raster picture = scan.plot(0, 100).raster.value_or(Raster());
  const auto column = (std::ranges::find(picture.values, 3.0F) - picture.values.begin()) % picture.width;
  EXPECT_NEAR(picture.high.x * static_cast<double>(column) / picture.width, 9.5, 0.05)
      << "Row 10 is drawn round 10 ms.";
}

TEST(Calcium, GoesOnFromASnapshotBitForBit) {
  const auto run =
      smallCell("", {eventAt(2, "spark", "x=0.5 y=0.5 z=1"), eventAt(6, "set", "calcium.diffusion=0.8"),
                     eventAt(7, "scan", "x=0 y=1 z=1 x2=2")});
  run->advanceTo(4);
  const Run::Moment moment = run->save();
  const Table first = samplesUntil(*run, 15);
  const std::string checksum = run->stateChecksum();
  EXPECT_THAT(noticesOf(*run), HasSubstr("shortened"));
  run->restore(moment);
  EXPECT_EQ(samplesUntil(*run, 15).at("Ca_P1_uM").back(), first.at("Ca_P1_uM").back());
  EXPECT_EQ(run->stateChecksum(), checksum);
  EXPECT_EQ(tablesOf(*run)[1].rows.rowCount(), 8);
}

TEST(Calcium, AnUnstableStepAndANegativeConcentrationAreExplained) {
  EXPECT_THAT(refusalOf([] { experimentOf("t-tubule", "solver.dt=0.005"); }),
              AllOf(HasSubstr("unstable"), HasSubstr("longest stable step is 0.004")));
  for (const auto& device : {testDevice(), std::shared_ptr<Device>()}) {
    const auto run = startRun(
        experimentOf("t-tubule", "grid.h=0.2 geometry.depth=1 ncx.na_in=150 clamp.pulse=-100"), device);
    EXPECT_THAT(noticesOf(*run), HasSubstr("uphill"));
    EXPECT_THAT(failureOf([&] { run->advanceTo(70); }),
                testing::ContainsRegex("Ca fell to -.* at \\(.*\\) µm by .* ms.*ncx.na_in"));
  }
}

}  // namespace
}  // namespace rotorlab
