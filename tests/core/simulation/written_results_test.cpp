// Which files, columns and keys a run writes follows from its scenario, and never from what happened.
#include <algorithm>

#include "core/support/files.h"
#include "core/support/text.h"
#include "lib/results/run_files.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

using Layout = std::map<std::string, std::string>;

/// The header of each CSV file, the keys of the summary, and the names of the other files.
Layout layoutAt(const Experiment& experiment, double time) {
  const auto run = startRun(experiment, nullptr);
  run->advanceTo(run->clock().tickAt(time));
  const TemporaryFolder folder;
  const Provenance provenance{"test", experiment.resolved()};
  Layout layout;
  ResultsFolder results(folder / "", {});
  stageResults(*run, run->takeSamples(), provenance, results);
  for (const std::string& name : results.finish(Json::object()))
    layout[name] = name.ends_with(".csv") ? split(readFile(folder / name), '\n').at(0) : "";
  const Json keys = resultsOf(summaryOf(*run)).flatten();
  for (const auto& entry : keys.items()) layout["summary.json"] += entry.key() + " ";
  return layout;
}

Experiment smallTissueWith(const std::string& changes, const std::vector<Event>& events = {}) {
  return experimentOf("resting-sheet", "tissue.width=6 tissue.height=3 " + changes, events);
}

Event never(Event event) {
  event.condition = {"Vm_centre_mV", 500, true};
  return event;
}

TEST(WrittenResults, OfPlainTissueHaveNoIdleColumnsAndWholeTablesOfTips) {
  const Layout layout = layoutAt(smallTissueWith(""), 2);
  EXPECT_EQ(layout.at("series.csv"), "time_ms,Vm_centre_mV,tips,excited_percent");
  EXPECT_EQ(layout.at("tips.csv"), "time_ms,tip,x_mm,y_mm,clockwise,turns");
  EXPECT_EQ(layout.at("tip_paths.csv"), "tip,clockwise,born_ms,last_seen_ms,lifetime_ms,turns,period_ms");
  EXPECT_FALSE(layout.contains("maps.csv") || layout.contains("space_time.csv") ||
               layout.contains("phase_plane.csv"));

  const Layout cable = layoutAt(tissueOf("tissue.shape=cable tissue.width=3"), 2);
  EXPECT_EQ(cable.at("series.csv"), "time_ms,Vm_centre_mV,excited_percent");
  EXPECT_FALSE(cable.contains("tips.csv"));
}

TEST(WrittenResults, OfTissueAreTheSameBeforeAndAfterItsEventsAndIfTheyNeverCome) {
  std::vector<Event> events(4, eventAt(1, "electrode", "x=1 y=1"));
  events.insert(
      events.end(),
      {eventAt(1, "probe", "x=1 y=1"), eventAt(1, "line", "x=0 y=1 x2=5"), eventAt(2, "shock"),
       eventAt(1, "set",
               "measure.maps=on measure.spectrum=on measure.filaments=on measure.phase_plane=gates.v")});
  const Layout layout = layoutAt(smallTissueWith("", events), 20);
  EXPECT_EQ(layout.at("series.csv"),
            "time_ms,Vm_centre_mV,tips,Vm_probe1_mV,ecg1_mV,ecg2_mV,ecg3_mV,filaments,filament_length_mm,"
            "ecg4_mV,excited_percent");
  EXPECT_EQ(layout.at("maps.csv"),
            "x_mm,y_mm,activation_ms,apd_ms,velocity_mm_per_ms,cycle_ms,phase_rad,frequency_Hz");
  EXPECT_EQ(layout.at("phase_plane.csv"), "Vm_mV,gates.v");
  EXPECT_THAT(layout.at("summary.json"), HasSubstr("/median/frequency_Hz"));
  EXPECT_TRUE(layout.contains("space_time.csv") && layout.contains("maps.vti"));
  EXPECT_EQ(layoutAt(smallTissueWith("", events), 0), layout);
  std::ranges::transform(events, events.begin(), never);
  EXPECT_EQ(layoutAt(smallTissueWith("", events), 20), layout);
}

TEST(WrittenResults, HaveAColumnForEachProbeThatCanBeInPlaceAtOnce) {
  const auto seriesWith = [](const Event& erase) {
    return layoutAt(
               smallTissueWith("", {eventAt(0, "probe", "x=1 y=1"), erase, eventAt(2, "probe", "x=5 y=1")}),
               3)
        .at("series.csv");
  };
  const Event erase = eventAt(1, "erase", "x=1 y=1");
  EXPECT_THAT(seriesWith(erase), HasSubstr("tips,Vm_probe1_mV,excited"));
  EXPECT_THAT(seriesWith(never(erase)), HasSubstr("tips,Vm_probe1_mV,Vm_probe2_mV,excited"));
  EXPECT_THAT(seriesWith(eventAt(1, "erase", "x=1 y=1 what=paint")), HasSubstr("Vm_probe2_mV"));
}

TEST(WrittenResults, OfTheOtherSimulationsAreTheSameAtTheStartAndLater) {
  const Experiment cell =
      experimentOf("t-tubule", "grid.h=0.2 geometry.depth=2", {eventAt(1, "probe", "x=0.2 y=0.2 z=1")});
  EXPECT_THAT(layoutAt(cell, 0).at("series.csv"), HasSubstr("Ca_P5_uM,V_mV"));
  for (const auto& [experiment, later] : {std::pair{cell, 2.0},
                                          {experimentOf("slab", "grid.nx=4 grid.ny=4"), 3.0},
                                          {experimentOf("sat-satisfiable"), 200.0}})
    EXPECT_EQ(layoutAt(experiment, 0), layoutAt(experiment, later)) << experiment.scenario.name;
  EXPECT_EQ(layoutAt(experimentOf("sat-unsatisfiable"), 200), layoutAt(experimentOf("sat-satisfiable"), 200));
  EXPECT_EQ(layoutAt(experimentOf("slab", "grid.nx=4 grid.ny=4 medium.source=0"), 1).at("profile.csv"),
            "tau_std,z,J,S,J_over_B,S_over_B");
}

}  // namespace
}  // namespace rotorlab
