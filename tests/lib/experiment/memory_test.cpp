#include <rapidcheck.h>

#include "lib/experiment/session.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

std::string textOfRows(const Series& rows) {
  return formatCsv({{"t"}, {"unused"}, {"value"}}, rows);
}

TEST(SampleLog, HoldsWhatAPlainSeriesHolds) {
  EXPECT_TRUE(rc::check([] {
    Series plain(3);
    SampleLog log(plain, 200);
    for (const int change : *rc::gen::container<std::vector<int>>(rc::gen::inRange(-12, 20))) {
      const double last = static_cast<double>(plain.rowCount()) - 1;
      Series later(3);
      for (int row = 1; row <= change; ++row) later.addRow({last + row, NAN, 1.0 * change});
      plain.append(later);
      log.append(later);
      plain.dropAfter(last + change);
      log.dropAfter(last + change);
      RC_ASSERT(log.lastTime() == static_cast<double>(plain.rowCount()) - 1);
      RC_ASSERT(textOfRows(log.between(-1, 1e9)) == textOfRows(plain));
      RC_ASSERT(textOfRows(log.between(last / 3, last / 2)) == textOfRows(plain.between(last / 3, last / 2)));
    }
  }));
}

TEST(SampleLog, ASessionSavesEveryRowOfAVeryLongRun) {
  constexpr Tick end = 630'000;
  Session session(
      experimentOf("resting-sheet", "tissue.shape=cable tissue.width=0.7 solver.ticks_per_ms=100"), nullptr);
  for (Tick tick = 10'000; tick <= end; tick += 10'000) session.advanceTo(tick);
  const Series rows = session.original().samplesUpToNow();
  ASSERT_EQ(rows.rowCount(), end + 1);
  EXPECT_EQ(rows.at(0, 0), 0);
}

TEST(SnapshotBudget, CountsMapsAndSpectra) {
  const auto run = startRun(
      experimentOf("resting-sheet", "tissue.width=40 tissue.height=40 measure.maps=on measure.spectrum=on"),
      testDevice());
  run->advanceTo(1);
  const auto real = static_cast<double>(run->save().state.bytes());
  EXPECT_NEAR(static_cast<double>(run->simulation().statistics().snapshotBytes), real, 0.1 * real);
  History history(static_cast<std::size_t>(0.9 * real));
  history.keep(*run);
  EXPECT_EQ(history.bytes(), 0);
}

TEST(SnapshotBudget, IsSharedByTheTwoSidesOfAComparison) {
  constexpr std::size_t budget = 1 << 20;
  Session session(experimentOf("resting-sheet", "tissue.width=20 tissue.height=20"), testDevice(), budget);
  session.compare("tissue.diffusion", {0.12});
  EXPECT_LE(session.original().history().budget() + session.copy()->history().budget(), budget);
  session.limitSnapshotsTo(0);
  EXPECT_EQ(session.original().history().bytes() + session.copy()->history().bytes(), 0);
  session.advanceTo(10);
  const std::string atTen = session.run().stateChecksum();
  session.advanceTo(20);
  session.seek(10);
  session.catchUp();
  EXPECT_EQ(session.run().stateChecksum(), atTen);
}

TEST(Undo, VersionsShareTheirEvents) {
  Session session(experimentOf("resting-sheet", "tissue.width=5 tissue.height=5"), nullptr);
  session.act("stimulate", settingsFrom("x=1 y=1"));
  const Session::Version first = session.version();
  session.act("stimulate", settingsFrom("x=2 y=2"));
  EXPECT_EQ(session.version().original.at(0), first.original.at(0));
  session.undo();
  session.undo();
  session.act("obstacle", settingsFrom("x=3 y=3"));
  EXPECT_EQ(session.version().original.at(0)->action, "obstacle");
}

}  // namespace
}  // namespace rotorlab
