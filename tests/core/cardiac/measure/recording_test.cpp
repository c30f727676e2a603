#include "core/simulation/measures.h"
#include "core/support/files.h"
#include "lib/catalog/scenarios.h"
#include "lib/catalog/simulations.h"
#include "lib/formats/checkpoint.h"
#include "tests/core/cardiac/measure/measured_runs.h"

namespace rotorlab {

namespace {

constexpr const char* smallSheet =
    "cell.model=textbook-ventricle tissue.width=12 tissue.height=6 tissue.dx=0.4 ";

/// `texts` are settings that have spaces or paths.
std::unique_ptr<Run> smallSheetWith(const std::string& changes, const std::vector<Event>& events,
                                    const Settings& texts = {},
                                    const std::shared_ptr<Device>& device = testDevice()) {
  Scenario scenario = loadScenario("resting-sheet");
  changeScenario(scenario, settingsFrom(smallSheet + changes));
  changeScenario(scenario, texts);
  scenario.events = events;
  return startRun(prepare(scenario), device);
}

/// The times at which a trace with a row for each ms passes a level.
std::vector<double> passesOf(const std::vector<double>& trace, double level, double sign) {
  std::vector<double> times;
  for (std::size_t row = 1; row < trace.size(); ++row) {
    if (sign * trace[row - 1] < sign * level && sign * trace[row] >= sign * level)
      times.push_back(static_cast<double>(row) - (trace[row] - level) / (trace[row] - trace[row - 1]));
  }
  return times;
}

TEST(Protocols, ATrainOnAnyShapeEqualsItsPulsesOneByOneAndSurvivesASnapshot) {
  for (const auto& [action, place] : {std::pair{"stimulate-where", "where=x<1 "},
                                      {"stimulate", "x=1 y=3 radius=2 "},
                                      {"stimulate-box", "right=0.1 "}}) {
    const std::string where = place;
    const auto single = smallSheetWith(
        "", {eventAt(0.5, action, where), eventAt(400.5, action, where), eventAt(750.5, action, where)});
    const auto train =
        smallSheetWith("", {eventAt(0.5, action, where + "period=400 count=2 intervals=3x350 protocol=a"),
                            eventAt(900, "stop", "protocol=a")});
    train->advanceTo(500);
    train->restore(train->save());
    for (const auto* run : {&single, &train}) (*run)->advanceTo(1200);
    EXPECT_EQ(train->stateChecksum(), single->stateChecksum()) << action;
  }
}

TEST(Protocols, ANegativeCurrentTakesItsCharge) {
  for (const auto& device : {testDevice(), std::shared_ptr<Device>()}) {
    const auto run = startRun(tissueOf("cell.model=passive.mmt tissue.width=2 tissue.height=2 tissue.depth=2",
                                       {eventAt(0, "shock", "strength=-3 duration=1.5 period=4 count=3")}),
                              device);
    const double before = potentialsOf(*run).at(0);
    run->advanceTo(20);
    EXPECT_NEAR(potentialsOf(*run).at(0) - before, -3 * 1.5 * 3, 0.01);
  }
}

TEST(SavedStart, GoesOnAsTheFirstRunWouldAndRefusesAnotherGrid) {
  const TemporaryFolder folder;
  const auto first =
      smallSheetWith("", {eventAt(0, "stimulate-box", "right=0.1"), eventAt(20, "set", "cell.drug.INa=0.6")});
  first->advanceTo(20);
  writeCheckpoint(folder / "a.h5", *first, first->experiment().resolved(), first->takeSamples());
  first->advanceTo(50);
  const Settings from = {{"tissue.start_from", {folder / "a.h5"}}};
  const auto second = smallSheetWith("cell.drug.INa=0.6", {}, from);
  second->advanceTo(30);
  EXPECT_EQ(potentialsOf(*second), potentialsOf(*first));
  EXPECT_THAT(refusalOf([&] { smallSheetWith("tissue.dx=0.5", {}, from); }),
              HasSubstr("another shape or spacing"));
  EXPECT_THAT(refusalOf([&] { smallSheetWith("cell.model=beeler-reuter tissue.dx=0.4", {}, from); }),
              HasSubstr("another cell model"));
}

TEST(RecordingArrays, AgreeWithSingleProbesAndElectrodes) {
  const TemporaryFolder folder;
  writeFile(folder / "places.csv",
            "\xEF\xBB\xBFMy catheter\r\nName;X (mm);Y (mm);Z (mm)\r\ntip;4;2,5;3\r\n\r\nring;8;2,5;3\r\n");
  const auto run = smallSheetWith(
      "measure.currents=on electrodes.grid=5x2 electrodes.pairs=tip-ring",
      {eventAt(0, "stimulate-box", "right=0.1"), eventAt(0, "probe", "x=8 y=2"),
       eventAt(0, "electrode", "x=4 y=2.5 distance=3"), eventAt(0, "electrode", "x=8 y=2.5 distance=3")},
      {{"probes.places", {"8 2; far 11 5"}},
       {"probes.variables", {"Vm INa"}},
       {"electrodes.places", {folder / "places.csv"}}});
  const Table series = samplesUntil(*run, 40);
  const auto sodium = std::ranges::find_if(series, [](const auto& column) {
    return column.first.starts_with("p1_") && column.first.find("INa") != std::string::npos;
  });
  ASSERT_NE(sodium, series.end());
  EXPECT_LT(std::ranges::min(sodium->second), -5);
  for (std::size_t row = 1; row <= 40; ++row) {
    EXPECT_NEAR(series.at("p1_Vm_mV")[row], series.at("Vm_probe1_mV")[row], 1e-4);
    EXPECT_NEAR(sodium->second[row], series.at("INa_uA_per_uF")[row], 1e-3);
    EXPECT_NEAR(series.at("tip-ring_mV")[row], series.at("ecg1_mV")[row] - series.at("ecg2_mV")[row], 1e-6);
  }
  EXPECT_TRUE(series.contains("far_Vm_mV") && series.contains("e12_mV"));
  EXPECT_EQ(tableNamed(*run, "electrodes").at("z_mm").back(), 1);
  EXPECT_THAT(refusalOf([] { smallSheetWith("probes.grid=2x2 probes.variables=INaa", {}); }),
              HasSubstr("no variable 'INaa'"));
}

TEST(RecordingArrays, RefuseWhatCouldBeMisread) {
  const TemporaryFolder folder;
  const auto withPlaces = [&](const std::string& places) {
    return smallSheetWith("", {}, {{"electrodes.places", {places}}});
  };
  for (const std::string places : {"3,2;6,7", "3; 2"})
    EXPECT_THAT(refusalOf([&] { withPlaces(places); }), HasSubstr("is unclear"));
  writeFile(folder / "a.csv", "name,x,y,z\n\"CS, 2\",6,4,1\n");
  EXPECT_THAT(refusalOf([&] { withPlaces(folder / "a.csv"); }), HasSubstr("a.csv:2: the name 'CS, 2'"));
  writeFile(folder / "a.csv", "x,y,note\n\"6,5\",4,\"a;b\"\n");
  const Table places = tableNamed(*withPlaces(folder / "a.csv"), "electrodes");
  EXPECT_THAT((std::array{places.at("x_mm")[0], places.at("y_mm")[0], places.at("z_mm")[0]}),
              testing::ElementsAre(6.5, 4, 1));
}

TEST(Beats, OfANodeAreThoseOfItsTraceAndGiveItsAlternans) {
  const auto run = smallSheetWith(
      "measure.beats=on measure.repolarised=-70",
      {eventAt(0, "stimulate-box", "right=0.1 intervals=2x320 bursts=1"), eventAt(0, "probe", "x=8 y=0")});
  const std::vector<double> trace = samplesUntil(*run, 505).at("Vm_probe1_mV");
  run->restore(run->save());
  std::vector<double> whole = trace;
  std::ranges::copy(samplesUntil(*run, 1003).at("Vm_probe1_mV"), std::back_inserter(whole));
  const std::vector<double> rises = passesOf(whole, -40, 1);
  const std::vector<double> falls = passesOf(whole, -70, -1);
  ASSERT_EQ(falls.size(), 3);
  const std::vector<Cubes> files = arraysOf(*run);
  const std::vector<Cube>& arrays = std::ranges::find(files, "beats", &Cubes::name)->arrays;
  constexpr std::size_t node = 20;
  ASSERT_EQ(arrays.at(0).values.at(node), 8);
  const auto nodes = static_cast<std::size_t>(arrays.at(3).size.x);
  ASSERT_EQ(arrays.at(3).size.y, 3);
  for (std::size_t beat = 0; beat < 3; ++beat) {
    EXPECT_NEAR(arrays.at(3).values[beat * nodes + node], rises[beat], 0.15);
    EXPECT_NEAR(arrays.at(4).values[beat * nodes + node], falls[beat] - rises[beat], 0.15);
  }
  EXPECT_NEAR(tableNamed(*run, "maps").at("alternans_ms").at(node),
              (falls[1] - rises[1]) - (falls[2] - rises[2]), 0.2);
}

TEST(Measures, QtIsFromTheOnsetToTheTangentsFoot) {
  Series trace(2);
  // The tangent at a Gaussian's steepest point meets 0 two standard deviations after its peak.
  for (int time = 0; time <= 600; ++time)
    trace.addRow({1.0 * time, (time >= 50 && time < 90 ? -2 : 0) +
                                  0.5 * std::exp(-0.5 * std::pow((time - 330) / 25.0, 2))});
  EXPECT_NEAR(std::get<double>(measureOf("qt:e", {{"t"}, {"e"}}, trace, {}, "")), 330 + 2 * 25 - 50, 0.1);
  for (int time = 601; time <= 900; ++time)
    trace.addRow({1.0 * time, time >= 650 && time < 690 ? -2.0 : 0.0});
  EXPECT_TRUE(std::isnan(std::get<double>(measureOf("qt:e", {{"t"}, {"e"}}, trace, {}, ""))))
      << "A second beat.";
  trace.dropAfter(350);
  EXPECT_TRUE(std::isnan(std::get<double>(measureOf("qt:e", {{"t"}, {"e"}}, trace, {}, ""))));
}

}  // namespace

}  // namespace rotorlab
