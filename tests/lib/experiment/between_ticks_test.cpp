#include "lib/experiment/session.h"
#include "tests/support/fixtures.h"
#include "tests/support/toy_simulation.h"

namespace rotorlab {

namespace {

float stampAt(Run& run, std::size_t node) {
  return fieldOf(run, 0).values->at(node);
}

TEST(BetweenTicks, AnEventIsAppliedAtTheTickThatContainsItAlsoAfterRewindingUndoingAndSaving) {
  for (const std::size_t budget : {std::size_t{0}, History::usualBudget()}) {
    Session session(toyExperiment(), nullptr, budget);
    const auto stampAfterSeeking = [&](Tick tick) {
      session.seek(tick);
      session.catchUp();
      return stampAt(session.run(), 7);
    };
    session.advanceTo(3);
    session.post({eventAt(2.25, "stamp", "x=7")});
    EXPECT_EQ(session.original().events().at(0).time, 5.25);
    session.advanceTo(9);
    EXPECT_EQ(stampAfterSeeking(4), 0);
    EXPECT_EQ(stampAfterSeeking(5), 5.25);

    const Scenario saved = parseScenario(formatScenario(session.recording()), "saved");
    const auto replayed = startRun(toyExperiment(saved), nullptr);
    replayed->advanceTo(replayed->clock().tickAt(saved.until));
    EXPECT_EQ(replayed->tick(), 5);
    EXPECT_EQ(stampAt(*replayed, 7), 5.25);

    session.undo();
    EXPECT_EQ(stampAfterSeeking(5), 0);
    session.redo();
    EXPECT_EQ(stampAfterSeeking(5), 5.25);
  }
}

TEST(Session, OnlyTheSlidersThatWereMovedAndNotUndoneCountAsChosen) {
  Session session(toyExperiment(), nullptr);
  session.advanceTo(2);
  session.set({{"parent", {4.0}}});
  EXPECT_EQ(session.run().parameters().number("child"), 4);
  EXPECT_FALSE(session.run().parameters().isChosen("child"));
  session.set({{"child", {2.0}}});
  EXPECT_THAT(session.movedSliders(), testing::ElementsAre(testing::Key("child"), testing::Key("parent")));
  session.undo();
  session.catchUp();
  EXPECT_EQ(session.run().parameters().number("child"), 4);
  EXPECT_FALSE(session.run().parameters().isChosen("child"));
  EXPECT_THAT(session.movedSliders(), testing::ElementsAre(testing::Key("parent")));
}

}  // namespace

}  // namespace rotorlab
