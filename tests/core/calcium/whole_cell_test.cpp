#include <fmt/core.h>

#include "core/calcium/whole_cell/release_model.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

std::unique_ptr<Run> cellOfUnits(const std::string& parameters, const std::vector<Event>& events = {}) {
  return startRun(
      prepare({.simulation = "calcium-cell", .parameters = settingsFrom(parameters), .events = events}),
      testDevice());
}

TEST(WholeCell, ThePumpHasItsKnownRatesAndTheBuffersStartInEquilibrium) {
  const ReleaseModel model;
  EXPECT_NEAR(model.uptake(0.1, 735), 0.009274, 1e-6);
  EXPECT_NEAR(model.uptake(1, 500), 1.27536, 1e-5);
  const auto unit = model.unitAt(0.14, 850);
  const auto inVoxel = [&](std::size_t quantity) { return unit[unit_array::ofVoxel(quantity, 0)]; };
  EXPECT_NEAR(model.fixedBuffers[4].rate(0.14, inVoxel(unit_array::myosinCalcium),
                                         inVoxel(unit_array::myosinMagnesium)),
              0, 1e-15);
  EXPECT_NEAR(model.freeInVoxel(inVoxel(unit_array::Free) + inVoxel(unit_array::Atp)), 0.14, 1e-15);
  EXPECT_NEAR(model.freeInJunction(unit[unit_array::junctionalTotal]), 850, 1e-9);
}

TEST(WholeCell, AClosedCellKeepsItsCalciumAndABathTakesSome) {
  const auto driftOf = [](const std::string& changes) {
    const Table series = samplesUntil(
        *cellOfUnits("units.nx=3 units.ny=3 units.nz=3 " + changes, {eventAt(1, "wave-from-end")}), 60);
    EXPECT_GT(std::ranges::max(series.at("Ca_uM")), 0.5);
    return series.at("total_Ca_uM").back() / series.at("total_Ca_uM").front() - 1;
  };
  EXPECT_NEAR(driftOf("solver.precision=double"), 0, 1e-12);
  EXPECT_NEAR(driftOf(""), 0, 2e-5);
  EXPECT_LT(driftOf("bath.calcium=0.14"), -0.01);
}

/// The peaks of the mean traces of the sparks that pass 0.49 pA, and the means of what their line scans
/// measure.
std::map<std::string, double> meanSpark(int trials) {
  Table traces;
  std::map<std::string, double> spark;
  for (int seed = 1; seed <= trials; ++seed) {
    const auto run = cellOfUnits(
        fmt::format(
            "units.nx=5 units.ny=7 units.nz=7 bath.calcium=0.1 sr.load=735 scan.blur=on solver.seed={}",
            seed),
        {eventAt(0, "spark", "x=3.3 y=2.28 z=2.47 receptors=1")});
    const Table series = samplesUntil(*run, 60);
    if (std::ranges::max(series.at("release_probe_pA")) < 0.49) continue;
    spark["count"] += 1;
    for (const auto& [column, values] : series) {
      traces[column].resize(values.size());
      std::ranges::transform(traces[column], values, traces[column].begin(), std::plus());
    }
    for (const auto& [key, value] : summaryOf(*run).results) spark[key] += std::get<double>(value);
  }
  for (const auto& [column, sums] : traces)
    spark[column] = column.starts_with("junctional") ? std::ranges::min(sums) : std::ranges::max(sums);
  const double count = spark["count"];
  for (auto& [key, value] : spark) value /= key == "count" ? 1 : count;
  return spark;
}

TEST(WholeCell, TheMeanSparkIsThatOfZhongAndKarma) {
  const std::map<std::string, double> spark = meanSpark(60);
  EXPECT_GE(spark.at("count"), 48);
  const std::vector<std::tuple<const char*, double, double>> bounds = {
      {"release_probe_pA", 1.4, 1.8},
      {"cleft_probe_uM", 0.85 * 34.8, 1.15 * 34.8},
      {"Ca_probe_uM", 0.85 * 1.66, 1.15 * 1.66},
      {"junctional_probe_uM", 0.93 * 447, 1.07 * 447},
      {"spark_peak_F_over_F0", 1.65, 2.05},
      {"spark_duration_ms", 13, 18},
      {"spark_width_um", 1.6, 2.6}};
  for (const auto& [key, low, high] : bounds) {
    RecordProperty(key, fmt::format("{:.3g} of {}", spark.at(key), spark.at("count")));
    EXPECT_THAT(spark.at(key), AllOf(testing::Gt(low), testing::Lt(high))) << key;
  }
}

TEST(WholeCell, AWaveTravelsAtTheirSpeedUnlessTheLoadIsLow) {
  const auto speedWith = [](const std::string& changes, double until) {
    const auto run = startRun(experimentOf("calcium-wave", changes), testDevice());
    run->advanceTo(static_cast<Tick>(until));
    return numberOf(*run, "wave_speed_um_per_s");
  };
  std::vector<double> speeds;
  for (int seed = 1; seed <= 5; ++seed) speeds.push_back(speedWith(fmt::format("solver.seed={}", seed), 750));
  ASSERT_TRUE(std::ranges::all_of(speeds, [](double speed) { return speed > 0; }));
  std::ranges::sort(speeds);
  EXPECT_THAT(speeds[2], AllOf(testing::Gt(45), testing::Lt(70)));
  EXPECT_TRUE(std::isnan(speedWith("sr.load=700", 400)));
}

TEST(WholeCell, AWaveArisesByItselfOnlyInARichBathAndWithCooperativeReceptors) {
  // A wave drains the store, by a fifth or more within a quarter of a second.
  const auto steepestFall = [](const std::string& changes, double until) {
    const std::vector<double> store =
        samplesUntil(*cellOfUnits("units.nx=8 units.ny=12 units.nz=8 " + changes), until).at("SR_uM");
    double steepest = 0;
    for (std::size_t time = 0; time + 250 < store.size(); ++time)
      steepest = std::max(steepest, 1 - store[time + 250] / store[time]);
    return steepest;
  };
  EXPECT_LT(steepestFall("bath.calcium=0.12", 800), 0.05);
  EXPECT_GT(steepestFall("bath.calcium=0.25", 800), 0.2);
  EXPECT_LT(steepestFall("bath.calcium=0.25 ryr.cooperativity=4 sr.load=600", 1500), 0.1);
}

TEST(WholeCell, GoesOnFromASnapshotBitForBitAndDependsOnItsSeed) {
  const std::vector events = {eventAt(2, "wave", "x=1 y=1 z=1"),
                              eventAt(12, "set", "sr.load=600 bath.calcium=0.3"), eventAt(15, "cut", "y=1")};
  const std::string size = "units.nx=4 units.ny=3 units.nz=2";
  const auto run = cellOfUnits(size, events);
  run->advanceTo(8);
  const auto moment = run->save();
  const std::vector<double> store = samplesUntil(*run, 25).at("SR_uM");
  EXPECT_NEAR(store[13] / store[12], 600.0 / 850, 0.02);
  const std::string checksum = run->stateChecksum();
  run->restore(moment);
  for (Tick tick = 9; tick <= 25; ++tick) run->advanceTo(tick);
  EXPECT_EQ(run->stateChecksum(), checksum);
  const auto other = cellOfUnits(size + " solver.seed=2", events);
  other->advanceTo(25);
  EXPECT_NE(other->stateChecksum(), checksum);
}

TEST(WholeCell, WarnsOfASpeedThatOtherWavesHaveSpoilt) {
  const auto run =
      cellOfUnits("units.nx=14 units.ny=4 units.nz=4 sr.load=1600", {eventAt(40, "wave-from-end")});
  run->advanceTo(400);
  EXPECT_THAT(noticesOf(*run), HasSubstr("fired by itself"));
}

TEST(WholeCell, SaysWhenReceptorsCannotBeOpened) {
  EXPECT_THAT(
      noticesOf(*cellOfUnits("units.nx=2 units.ny=2 units.nz=2 sr.load=400", {eventAt(0, "wave-from-end")})),
      HasSubstr("bound to calsequestrin"));
  EXPECT_THAT(refusalOf([] { cellOfUnits("solver.dt=0.05"); }), HasSubstr("unstable"));
}

}  // namespace
}  // namespace rotorlab
