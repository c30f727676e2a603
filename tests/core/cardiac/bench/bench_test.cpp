#include "core/cardiac/cell/protocol.h"
#include "core/support/files.h"
#include "lib/catalog/scenarios.h"
#include "lib/catalog/simulations.h"
#include "tests/core/cardiac/measure/measured_runs.h"

#include <rapidcheck/gtest.h>

namespace rotorlab {

namespace {

using testing::ElementsAre;

std::unique_ptr<Run> cellUntil(double time, const std::string& changes,
                               const std::vector<Event>& events = {}) {
  auto run = startRun(experimentOf("single-cell", changes, events), nullptr);
  run->advanceTo(run->clock().tickAt(time));
  return run;
}

double biomarkerOf(Run& run, const std::string& key) {
  return tableNamed(run, "beats").at(key).back();
}

std::unique_ptr<Run> ownCellUntil(double time, const std::string& model, const std::string& changes) {
  Scenario scenario = loadScenario("single-cell");
  scenario.files["own.mmt"] = model;
  changeScenario(scenario, settingsFrom("cell.model=own.mmt " + changes));
  auto run = startRun(prepare(scenario), nullptr);
  run->advanceTo(run->clock().tickAt(time));
  return run;
}

// The reference is Myokit with CVODES at a tolerance of 1e-10, on the CellML file of the paper's authors,
// with its own stimulus.
TEST(Bench, GivesTheBiomarkersOfAnIndependentSolver) {
  const auto run = cellUntil(900, "bench.strength=52 bench.duration=1 bench.ceiling=1000");
  EXPECT_NEAR(biomarkerOf(*run, "apd90_ms"), 291.49, 0.3);
  EXPECT_NEAR(biomarkerOf(*run, "apd50_ms"), 262.88, 0.3);
  EXPECT_NEAR(biomarkerOf(*run, "apd30_ms"), 223.36, 0.5);
  EXPECT_NEAR(biomarkerOf(*run, "peak_mV"), 37.38, 0.1);
  EXPECT_NEAR(biomarkerOf(*run, "upstroke_mV_per_ms"), 319.0, 2);
  EXPECT_NEAR(biomarkerOf(*run, "calcium_peak_mM"), 0.0009612, 5e-6);
  EXPECT_EQ(biomarkerOf(*run, "early_afterdepolarisations"), 0) << "The dome is none.";
}

TEST(Bench, AClampGivesAGateItsExponential) {
  const auto run = ownCellUntil(60, R"([[model]]
c.V = -80
c.n = 0
[c]
dot(V) = -IK
  in [mV]
IK = 0.5 * n * (V + 90)
dot(n) = (if(V > -30, 1, 0) - n) / 20
)",
                                "bench.mode=clamp bench.step=10 bench.step_length=30 measure.variables=IK");
  const Table series = samplesUntil(*run, 60);
  EXPECT_EQ(series.at("Vm_mV").at(300), 10);
  EXPECT_NEAR(series.at("c.IK").at(300), 50 * (1 - std::exp(-1)), 1e-3);
  EXPECT_NEAR(series.at("I_total_uA_per_uF").at(600), 5 * (1 - std::exp(-1.5)) * std::exp(-1), 1e-3)
      << "The tail.";
}

TEST(Bench, GoesOnFromPrePacingOrAHoldWithoutAJolt) {
  const std::vector<double> durations =
      tableNamed(*cellUntil(1590, "bench.period=320 cell.prepace=200"), "beats").at("apd90_ms");
  EXPECT_THAT(durations, AllOf(testing::SizeIs(5), testing::Each(testing::DoubleNear(durations[0], 0.5))));
  const auto clamped = startRun(experimentOf("voltage-clamp", "bench.period=3000"), nullptr);
  const std::vector<double> current = samplesUntil(*clamped, 3100).at("ical.I");
  const double second = *std::min_element(current.begin() + 30'000, current.end());
  EXPECT_NEAR(*std::min_element(current.begin(), current.begin() + 1000), second, 0.05 * -second);
}

TEST(Bench, SaysWhenABeatHasNotRepolarisedOrADoseHasNoTarget) {
  const auto run = cellUntil(390, "bench.period=200");
  EXPECT_THAT(noticesOf(*run), HasSubstr("at 210 ms met a cell that had not repolarised"));
  EXPECT_TRUE(std::isnan(biomarkerOf(*run, "apd30_ms")));
  EXPECT_THAT(noticesOf(*cellUntil(1, "drug.dose=3")), HasSubstr("no current has an IC50"));
}

TEST(Bench, KeepsAnIc50WhenTheModelChanges) {
  Scenario scenario = loadScenario("single-cell");
  changeScenario(scenario, settingsFrom("drug.ic50.IKr=2 drug.dose=1"));
  changeScenario(scenario, settingsFrom("cell.model=tor-ord"));
  EXPECT_EQ(prepare(scenario).parameters.number("drug.ic50.IKr"), 2);
}

TEST(Bench, CountsAfterdepolarisationsOfAKnownShape) {
  // The potential follows a curve with two humps on its plateau, and one after it.
  const auto run = ownCellUntil(900, R"([[model]]
c.V = -80
c.t = 0
[c]
dot(t) = 1
dot(V) = 5 * (shape - V)
  in [mV]
shape = if(t < 11, -80, if(t < 500, 20 - 0.1 * t, -80) + 12 * (exp(-((t - 250) / 15)^2) + exp(-((t - 380) / 15)^2) + exp(-((t - 700) / 15)^2)))
)",
                                "bench.strength=0.001");
  EXPECT_EQ(biomarkerOf(*run, "early_afterdepolarisations"), 2);
  EXPECT_EQ(biomarkerOf(*run, "delayed_afterdepolarisations"), 1);
}

TEST(Bench, ADoseBlocksByHillsEquation) {
  const auto dosed = cellUntil(500, "drug.dose=3 drug.ic50.IKr=1.5 drug.hill.IKr=2");
  const auto blocked = cellUntil(500, "cell.drug.IKr=0.2");
  EXPECT_NEAR(biomarkerOf(*dosed, "apd90_ms"), biomarkerOf(*blocked, "apd90_ms"), 1e-3);
  EXPECT_GT(biomarkerOf(*dosed, "apd90_ms"), biomarkerOf(*cellUntil(500, ""), "apd90_ms") + 20);
}

TEST(Bench, ASavedStateStartsACellOrATissue) {
  const TemporaryFolder folder;
  const auto first = cellUntil(1200, "bench.period=400");
  const DataTable state = tablesOf(*first).at(1);
  writeFile(folder / "state.csv", formatCsv(state.columns, state.rows));
  const auto startFrom = [&](const std::string& name, const std::string& changes) {
    Scenario scenario = loadScenario(name);
    changeScenario(scenario, settingsFrom(changes));
    changeScenario(scenario, {{"cell.state", {folder / "state.csv"}}});
    return startRun(prepare(scenario), nullptr);
  };
  const auto second = startFrom("single-cell", "bench.period=400");
  second->advanceTo(4000);
  first->advanceTo(16000);
  EXPECT_NEAR(biomarkerOf(*second, "apd90_ms"), biomarkerOf(*first, "apd90_ms"), 0.01);
  EXPECT_FLOAT_EQ(
      potentialsOf(*startFrom("resting-sheet", "cell.model=ten-tusscher tissue.width=2 tissue.height=2"))
          .at(3),
      static_cast<float>(state.rows.at(0, 0)));
  EXPECT_THAT(refusalOf([&] { startFrom("single-cell", "cell.model=courtemanche"); }),
              HasSubstr("state.csv:1: the state"));
}

TEST(Bench, FollowsAProtocolUntilItIsStopped) {
  const auto run = cellUntil(3000, "bench.mode=free",
                             {eventAt(5.25, "stimulate", "period=500 count=3 intervals=2x400 protocol=train"),
                              eventAt(1500, "stop", "protocol=train")});
  EXPECT_THAT(tableNamed(*run, "beats").at("start_ms"), ElementsAre(5.25, 505.25, 1005.25, 1405.25));
}

RC_GTEST_PROP(Bench, GoesOnFromASnapshotBitForBit, ()) {
  const Tick saved = *rc::gen::inRange<Tick>(0, 700);
  const auto run =
      cellUntil(0, "cell.model=beeler-reuter bench.period=60",
                {eventAt(33.33, "stimulate", "strength=-4"), eventAt(40, "set", "bench.period=55")});
  run->advanceTo(saved);
  const auto moment = run->save();
  run->advanceTo(800);
  const std::string checksum = run->stateChecksum();
  run->restore(moment);
  run->advanceTo(800);
  RC_ASSERT(run->stateChecksum() == checksum);
}

TEST(Protocol, HasTrainsIntervalsAndBurstsAndRefusesWhatIsUnclear) {
  const auto startsOf = [](const std::string& arguments, const std::string& intervals) {
    Settings given = settingsFrom(arguments);
    given["intervals"] = {intervals};
    ParameterReader reader(given);
    for (const ParameterSpec& spec : Protocol::arguments()) reader.declare(spec);
    return Protocol::of(reader.finish()).starts;
  };
  EXPECT_THAT(startsOf("period=600 count=3", "300, 2X250.5"), ElementsAre(0, 600, 1200, 1500, 1750.5, 2001));
  EXPECT_THAT(startsOf("period=20 count=2 bursts=2 burst_period=500", ""), ElementsAre(0, 20, 500, 520));
  EXPECT_THAT(refusalOf([&] { startsOf("", "300,250"); }), HasSubstr("'300,250' is unclear"));
  EXPECT_THAT(refusalOf([&] { startsOf("period=600", "300"); }), HasSubstr("needs a count"));
  EXPECT_THAT(refusalOf([&] { startsOf("bursts=2 burst_period=100", "300"); }), HasSubstr("lasts 300 ms"));
  EXPECT_THAT(refusalOf([&] { startsOf("period=1 count=5000 bursts=5 burst_period=9000", ""); }),
              HasSubstr("at most 20000"));
}

}  // namespace

}  // namespace rotorlab
