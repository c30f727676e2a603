#include <fmt/core.h>
#include <random>
#include "core/simulation/measures.h"
#include "core/support/files.h"
#include "lib/catalog/scenarios.h"
#include "lib/catalog/simulations.h"
#include "lib/experiment/session.h"
#include "tests/support/fixtures.h"

namespace rotorlab {

namespace {

const std::string smallSheet = "tissue.width=60 tissue.height=45";

Session sessionOf(const std::string& name, const std::string& changes = {}, const std::string& folder = {}) {
  Scenario scenario = loadScenario(name);
  scenario.folder = folder;
  scenario.events.clear();
  changeScenario(scenario, settingsFrom(changes));
  return {prepare(scenario), testDevice()};
}

Aid aidOf(Session& session, const std::string& key) {
  return aidsOf(session.run(), {key}).at(0);
}

std::string replyTo(Session& session, const std::string& click) {
  session.act("stimulate", settingsFrom(click));
  session.advanceBy(70);
  for (const auto& [key, value] : summaryOf(session.run()).results) {
    if (key == "last_stimulus") return toText(value);
  }
  return "no such result";
}

std::vector<double> columnOf(Session& session, const std::string& key) {
  const std::vector<ColumnInfo>& columns = session.run().experiment().description().columns;
  const auto column =
      static_cast<std::size_t>(std::ranges::find(columns, key, &ColumnInfo::key) - columns.begin());
  const Series samples = session.original().samplesUpToNow();
  std::vector<double> values(samples.rowCount());
  for (std::size_t row = 0; row < values.size(); ++row) values[row] = samples.at(row, column);
  return values;
}

/// From one stimulus to the whole of a tiny sheet, with a sample each millisecond.
std::vector<double> actionPotentialOf(const std::string& changes) {
  Session session = sessionOf("resting-sheet", "tissue.width=1 tissue.height=1 tissue.dx=0.25 " + changes);
  session.act("stimulate-box", settingsFrom("strength=30 duration=1.5"));
  session.advanceBy(500);
  return columnOf(session, "Vm_centre_mV");
}

double durationOfBeat(const std::vector<double>& potentials) {
  return static_cast<double>(
      std::ranges::count_if(potentials, [](double potential) { return potential > -73; }));
}

TEST(TextbookCell, IsCloseToTenTusschersAndAnswersDrugsAsTheirClassesSay) {
  const std::string model = "cell.model=textbook-ventricle ";
  const std::vector<double> own = actionPotentialOf(model);
  const std::vector<double> human = actionPotentialOf("cell.model=ten-tusscher");
  EXPECT_NEAR(durationOfBeat(own) / durationOfBeat(human), 0.92, 0.05);
  EXPECT_NEAR(own.back(), human.back(), 1);
  for (const std::size_t time : {50, 100, 150})
    EXPECT_NEAR(own[time], human[time], 7) << "The plateau at " << time;
  EXPECT_GT(durationOfBeat(actionPotentialOf(model + "cell.drug.IKr=0.5")), 1.15 * durationOfBeat(own));
  EXPECT_LT(durationOfBeat(actionPotentialOf(model + "cell.drug.ICaL=0.5")), 0.85 * durationOfBeat(own));
  EXPECT_NEAR(durationOfBeat(actionPotentialOf(model + "cell.drug.INa=0.5")), durationOfBeat(own), 8);
}

TEST(Replies, SayWhatCameOfEachStimulus) {
  Session session = sessionOf("make-a-spiral", smallSheet);
  EXPECT_EQ(replyTo(session, "x=12 y=22 radius=5 strength=5"), "too-weak");
  EXPECT_EQ(replyTo(session, "x=12 y=22 radius=5"), "full-wave");
  EXPECT_EQ(aidOf(session, "replies").markers.at(0).label, "A full wave");
  EXPECT_EQ(replyTo(session, "x=12 y=22 radius=5"), "refractory");
  const std::size_t middle = 36 * 96 + 56;
  while (aidOf(session, "refractory").shade->at(middle) > 0 || session.run().time() < 250)
    session.advanceBy(1);
  EXPECT_EQ(replyTo(session, "x=35 y=22.5 radius=7"), "blocked-one-way");
}

TEST(Replies, AWaveThatWasComingAnywayIsNotTakenForTheStimulus) {
  for (const double lead : {45, 60, 75, 90}) {
    Session session = sessionOf("make-a-spiral", smallSheet);
    session.act("stimulate-box", settingsFrom("right=0.05"));
    session.advanceBy(lead);
    EXPECT_THAT(replyTo(session, "x=35 y=22 radius=4 strength=2"), testing::AnyOf("met-wave", "refractory"))
        << lead;
  }
}

TEST(Replies, WorkInACableASolidAndAMeshAndAfterGoingBack) {
  const TemporaryFolder folder;
  writeFile(folder / "square.obj", "v 0 0 1\nv 20 0 1\nv 20 20 1\nv 0 20 1\nf 1 2 3\nf 1 3 4\n");
  const std::string mesh = "tissue.shape=square.obj tissue.unit=mm tissue.method=elements tissue.refine=6";
  for (const char* shape :
       {"tissue.shape=cable tissue.width=30",
        "tissue.shape=slab tissue.width=20 tissue.height=20 tissue.depth=2", mesh.c_str()}) {
    Session session = sessionOf("resting-sheet", shape, folder / "");
    const std::string place = std::string("x=10 radius=3 ") +
                              (std::string(shape).find("cable") != std::string::npos ? "" : "y=10 z=1 ");
    EXPECT_EQ(replyTo(session, place + "strength=1"), "too-weak") << shape;
    session.act("stimulate", settingsFrom(place));
    session.advanceBy(3);
    const Run::Moment moment = session.run().save();
    session.run().advanceTo(140);
    session.run().restore(moment);
    session.run().advanceTo(140);
    EXPECT_EQ(aidOf(session, "replies").markers.at(0).label, "A full wave") << shape;
  }
}

class RefractoryMap : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Teaching, RefractoryMap,
                         testing::Values("textbook-ventricle", "fenton-karma", "beeler-reuter",
                                         "ten-tusscher", "mitchell-schaeffer"));

// The map comes from a lone cable on the host. Here it is held against what a click really does in the
// tissue.
TEST_P(RefractoryMap, ClearsWhenAClickCanFirstMakeAWave) {
  Session session =
      sessionOf("resting-sheet",
                fmt::format("cell.model={} tissue.shape=cable tissue.width=20 tissue.dx=0.25", GetParam()));
  session.act("stimulate-box");
  session.advanceBy(30);
  while (aidOf(session, "refractory").shade->at(40) > 0 && session.tick() < 800) session.advanceBy(1);
  const Tick clear = session.tick();
  const auto replyAt = [&](Tick tick) {
    session.seek(tick);
    const std::string reply = replyTo(session, "x=10 radius=2.5");
    session.undo();
    return reply;
  };
  EXPECT_EQ(replyAt(clear + 12), "full-wave");
  EXPECT_EQ(replyAt(clear - 12), "refractory");
}

class Hint : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Teaching, Hint, testing::Values("make-a-spiral", "resting-sheet"));

TEST_P(Hint, MakesALastingSpiralAtTheFirstTry) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 8; ++trial) {
    Session session = sessionOf(GetParam());
    const Point far = session.run().experiment().description().scene<GridOutput>().grid.extent();
    // The first click is in the very middle, and the others anywhere.
    const auto share = [&] { return trial == 0 ? 0.5 : static_cast<double>(random() % 100) / 100; };
    const Point place{share() * far.x, share() * far.y};
    session.act("stimulate", {{"x", {place.x}}, {"y", {place.y}}});
    while (!aidOf(session, "hint").offer && session.tick() < 1200) session.advanceBy(5);
    std::optional<Event> offer = aidOf(session, "hint").offer;
    ASSERT_TRUE(offer) << place.x << ", " << place.y;
    // Every other user is slow.
    session.advanceBy(trial % 2 * 20);
    session.post({aidOf(session, "hint").offer.value_or(offer.value_or(Event()))});
    session.advanceBy(1200);
    EXPECT_GT(columnOf(session, "tips").back(), 0) << place.x << ", " << place.y;
    EXPECT_FALSE(aidOf(session, "hint").offer);
  }
}

TEST(TraceNotes, NameThePhasesInOrderAndPutTheThresholdWhereItIs) {
  Scenario scenario = loadScenario("lesson-action-potential");
  scenario.steps.clear();
  Session session(prepare(scenario), testDevice());
  const double threshold = aidOf(session, "threshold").notes.levels.at(0).value;
  EXPECT_NEAR(threshold, -62, 6);
  for (const double margin : {-3, 3}) {
    session.act("stimulate-box", {{"ceiling", {threshold + margin}}, {"duration", {0.1}}});
    session.advanceBy(100);
    EXPECT_EQ(columnOf(session, "Vm_probe1_mV").back() > 0, margin > 0);
  }
  session.advanceBy(350);
  const std::vector<ChartNotes::Label> phases = aidOf(session, "phases").notes.labels;
  ASSERT_EQ(phases.size(), 5);
  EXPECT_TRUE(std::ranges::is_sorted(phases, {}, &ChartNotes::Label::time));
  EXPECT_TRUE(std::ranges::is_sorted(phases, {}, &ChartNotes::Label::text));
  const std::vector<ChartNotes::Period> periods = aidOf(session, "refractory_periods").notes.periods;
  ASSERT_EQ(periods.size(), 2);
  EXPECT_NEAR(periods[0].to - periods[0].from, 270, 20);
  EXPECT_EQ(periods[1].from, periods[0].to);
  EXPECT_THAT(aidOf(session, "stimuli").notes.marks, testing::SizeIs(2));
}

TEST(Currents, AddUpToTheSlopeOfThePotentialInAnyUnits) {
  for (const char* model : {"textbook-ventricle", "fenton-karma", "beeler-reuter"}) {
    Session session = sessionOf(
        "resting-sheet",
        fmt::format("cell.model={} tissue.width=1 tissue.height=1 tissue.dx=0.25 measure.currents=on",
                    model));
    session.act("stimulate-box");
    session.advanceBy(140);
    const std::vector<double> potential = columnOf(session, "Vm_centre_mV");
    for (const std::size_t time : {40, 120}) {
      double sum = 0;
      for (const ColumnInfo& column : session.run().experiment().description().columns)
        sum += column.key.ends_with("_uA_per_uF") ? columnOf(session, column.key)[time] : 0;
      EXPECT_NEAR(sum, (potential[time - 1] - potential[time + 1]) / 2, 0.01) << model;
    }
  }
}

}  // namespace

}  // namespace rotorlab
