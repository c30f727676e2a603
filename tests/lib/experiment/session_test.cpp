#include <algorithm>

#include "lib/catalog/scenarios.h"
#include "lib/catalog/simulations.h"
#include "lib/experiment/session.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

std::string checksumOf(RewindableRun& rewindable) {
  return rewindable.run().stateChecksum();
}

/// The state, the samples so far, and all that the plots show.
std::string everythingOf(RewindableRun& rewindable) {
  std::string text =
      checksumOf(rewindable) + formatCsv(rewindable.run().experiment().description().columns,
                                         rewindable.samples().between(-1, rewindable.run().time()));
  for (const Plot& plot : plotsOf(rewindable.run())) {
    text += plot.text + Checksum()
                            .add(std::as_bytes(std::span(plot.raster.value_or(Raster()).values.data(),
                                                         plot.raster.value_or(Raster()).values.size())))
                            .hex();
    for (const Curve& curve : plot.curves) text += Checksum().add(std::as_bytes(std::span(curve.y))).hex();
  }
  return text;
}

void goTo(Session& session, Tick tick) {
  session.seek(tick);
  session.catchUp();
}

struct Journey {
  const char* scenario;
  const char* changes;
  const char* action;
  const char* arguments;
  Tick stride;
};

class GoingBack : public testing::TestWithParam<Journey> {};

TEST_P(GoingBack, GivesExactlyWhatWasThereWithOrWithoutSnapshots) {
  const Journey& given = GetParam();
  for (const std::size_t budget : {std::size_t{0}, History::usualBudget()}) {
    Session session(experimentOf(given.scenario, given.changes), testDevice(), budget);
    std::map<Tick, std::string> seen;
    for (Tick stop = 1; stop <= 4; ++stop) {
      session.advanceTo(stop * given.stride);
      if (stop == 2) session.post({eventAt(0, given.action, given.arguments)});
      // Forking keeps a moment, however quick the device.
      if (stop == 3 && session.original().run().parameters().contains("tissue.diffusion")) {
        session.compare("tissue.diffusion", {0.1});
        session.endComparison();
      }
      seen[session.tick()] = everythingOf(session.original());
    }
    for (const Tick stop : {3, 1, 4, 2, 4}) {
      goTo(session, stop * given.stride);
      EXPECT_TRUE(everythingOf(session.original()) == seen.at(session.tick())) << stop << " with " << budget;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Timeline, GoingBack,
                         testing::Values(Journey{"spiral", "tissue.width=40 tissue.height=40 measure.maps=on",
                                                 "line", "x=1 y=1 x2=30 y2=30", 30},
                                         Journey{"scar-reentry", "", "obstacle", "x=10 y=10 z=2", 10},
                                         Journey{"t-tubule", "grid.h=0.2", "spark", "x=0.4 y=0.4 z=3", 10},
                                         Journey{"lamp-in-fog", "grid.nx=12 grid.ny=12 grid.nz=13", "cloud",
                                                 "x=0.2 y=0.2 z=0.5", 2},
                                         Journey{"sat-satisfiable", "", "inspect", "x=2", 4}));

TEST(Timeline, SnapshotsStayInsideTheirBudgetAndSpreadOut) {
  constexpr std::size_t budget = 1 << 20;
  const auto run = startRun(experimentOf("resting-sheet", "tissue.width=20 tissue.height=20"), testDevice());
  History history(budget);
  for (Tick tick = 0; tick <= 200; ++tick) {
    run->advanceTo(tick);
    history.note(*run, 1000);
    ASSERT_LE(history.bytes(), budget);
  }
  for (Tick tick = 0; tick <= 200; ++tick) ASSERT_LT(tick - history.before(tick)->tick, 30);
}

TEST(Timeline, AChangeInThePastDropsWhatFollowedAndUndoBringsItBack) {
  Session session(
      experimentOf("resting-sheet", "tissue.width=20 tissue.height=20", {eventAt(45, "probe", "x=1 y=1")}),
      testDevice());
  RewindableRun& rewindable = session.original();
  session.advanceTo(30);
  session.post({eventAt(0, "stimulate", "x=5 y=5 radius=3")});
  session.post({eventAt(0, "stimulate", "x=6 y=5 radius=3")}, false);
  session.advanceTo(60);
  const std::string first = everythingOf(rewindable);

  goTo(session, 10);
  session.post({eventAt(0, "stimulate", "x=15 y=15 radius=3")});
  EXPECT_EQ(rewindable.events().size(), 2) << "The scenario's own event stays.";
  session.advanceTo(60);
  const std::string second = everythingOf(rewindable);
  EXPECT_NE(second, first);

  session.undo();
  EXPECT_EQ(session.tick(), 10);
  goTo(session, 60);
  EXPECT_EQ(everythingOf(rewindable), first);
  session.redo();
  goTo(session, 60);
  EXPECT_EQ(everythingOf(rewindable), second);
  session.undo();
  session.undo();
  goTo(session, 60);
  EXPECT_LT(std::ranges::max(potentialsOf(rewindable.run())), -84) << "A stroke is undone as a whole.";
  EXPECT_FALSE(session.canUndo());
}

TEST(SideBySide, EachSideIsTheRunThatItClaimsToBeAndTheRecordingHasBoth) {
  const std::string small = "tissue.width=30 tissue.height=30 ";
  const Event click = eventAt(40, "stimulate", "x=5 y=5 radius=3");
  const auto alone = [&](const std::string& changes, const std::vector<Event>& events) {
    const auto run = startRun(experimentOf("spiral", small + changes, events), testDevice());
    run->advanceTo(80);
    return run->stateChecksum();
  };
  const std::string plain = alone("", {click});
  for (const auto& [key, value, expected] :
       {std::tuple<std::string, Value, std::string>{
            "cell.p.tau_d", 0.3, alone("", {eventAt(20, "set", "cell.p.tau_d=0.3"), click})},
        {"cell.model", "mitchell-schaeffer", alone("cell.model=mitchell-schaeffer", {click})}}) {
    Session session(experimentOf("spiral", small), testDevice());
    session.advanceTo(20);
    session.compare(key, {value});
    session.advanceTo(40);
    session.post({eventAt(0, "stimulate", "x=5 y=5 radius=3")});
    session.advanceTo(80);
    EXPECT_EQ(checksumOf(session.original()), plain) << key;
    EXPECT_EQ(checksumOf(*session.copy()), expected) << key;

    Session again(prepare(parseScenario(formatScenario(session.recording()), "saved")), testDevice());
    again.advanceTo(80);
    EXPECT_EQ(checksumOf(again.original()), plain) << key;
    EXPECT_EQ(checksumOf(*again.copy()), expected) << key;
  }
}

}  // namespace
}  // namespace rotorlab
