#include "core/simulation/scenario_comments.h"
#include "core/support/files.h"
#include "lib/lesson/lesson_check.h"
#include "lib/results/session_files.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

constexpr const char* ownLesson = R"(# For the second week.
format = 2
simulation = "cardiac"
title = "Wave #1 — ünë"  # Shown in the gallery.

[parameters]
tissue.width = 10  # Small, for old laptops.
tissue.height = 10

[[steps]]
text = """
Click the mark.
# This is no comment."""
click = { action = "stimulate", x = 3, y = 5 }
play = 10

# They find this one hard.
[[steps]]
text = "Now compare."
compare = { "cell.p.tau_d" = 0.3 }
play = 5
# The end.
)";

class SavingALesson : public testing::Test {
 protected:
  SavingALesson() { writeFile(file, ownLesson); }

  static Scenario played(const RunSetup& setup, const std::vector<Event>& own = {}) {
    Session session(setup.experiment, nullptr);
    for (const LessonStep& step : setup.experiment.scenario.steps) {
      applyStep(step, session);
      session.advanceBy(step.play);
    }
    session.post(own);
    return session.recording();
  }

  TemporaryFolder folder;
  std::string file = folder / "mine.toml";
  std::set<std::string> seen;
};

TEST_F(SavingALesson, KeepsItAsItWasAfterItHasBeenPlayed) {
  const RunSetup setup = setupOf(loadScenario(file), nullptr);
  saveRecording(played(setup), setup, file, seen);
  EXPECT_EQ(formatScenario(prepare(loadScenario(file)).resolved()),
            formatScenario(setup.experiment.resolved()));
}

TEST_F(SavingALesson, KeepsTheUsersOwnEventsBesideTheSteps) {
  const RunSetup setup = setupOf(loadScenario(file), nullptr);
  saveRecording(played(setup, {eventAt(0, "probe", "x=1 y=1")}), setup, file, seen);
  const Scenario saved = loadScenario(file);
  EXPECT_EQ(saved.steps.size(), 2);
  ASSERT_EQ(saved.events.size(), 1);
  EXPECT_EQ(saved.events[0].action, "probe");
}

TEST_F(SavingALesson, KeepsTheStepsThroughAChangeOfParametersOrRefuses) {
  const RunSetup first = setupOf(loadScenario(file), nullptr);
  const RunSetup otherCells = restartOf(first, settingsFrom("cell.model=mitchell-schaeffer"));
  EXPECT_THAT(refusalOf([&] { saveRecording(played(otherCells), otherCells, file, seen); }),
              HasSubstr("would erase them"));
  EXPECT_EQ(readFile(file), ownLesson);
  EXPECT_THAT(saveRecording(played(otherCells), otherCells, folder / "other.toml", seen),
              HasSubstr("so it has none"));

  const RunSetup wider = restartOf(first, settingsFrom("tissue.width=12"));
  saveRecording(played(wider), wider, file, seen);
  EXPECT_EQ(loadScenario(file).steps.size(), 2);
  EXPECT_EQ(prepare(loadScenario(file)).parameters.number("tissue.width"), 12);
}

TEST_F(SavingALesson, DoesNotTakeAStepsValuesForTheUsersOwn) {
  Session session(prepare(loadScenario(file)), nullptr);
  applyStep({.set = settingsFrom("tissue.diffusion=0.2")}, session);
  session.set(settingsFrom("tissue.anisotropy=2"));
  EXPECT_THAT(session.movedSliders(), testing::ElementsAre(testing::Key("tissue.anisotropy")));
}

TEST_F(SavingALesson, BacksUpOnlyAFileThatWasEditedElsewhere) {
  const RunSetup setup = setupOf(loadScenario(file), nullptr);
  for (int time = 0; time < 2; ++time) EXPECT_EQ(saveRecording(played(setup), setup, file, seen), "");
  const std::string edited = std::string(ownLesson) + "[[steps]]\ntext = 'One more.'\n";
  writeFile(file, edited);
  EXPECT_THAT(saveRecording(played(setup), setup, file, seen), HasSubstr("kept as mine.toml.bak"));
  EXPECT_EQ(readFile(file + ".bak"), edited);
}

TEST_F(SavingALesson, IsRecoveredAsALesson) {
  const RunSetup setup = setupOf(loadScenario(file), nullptr);
  const std::string text = textForRecovery(played(setup), setup);
  EXPECT_EQ(parseScenario(text, "recovered").steps.size(), 2);
  EXPECT_THAT(text, HasSubstr("# They find this one hard."));
}

TEST_F(SavingALesson, KeepsItsCommentsWhereTheyBelong) {
  saveScenario(prepare(loadScenario(file)).resolved(), file);
  const std::string once = readFile(file);
  EXPECT_THAT(once, AllOf(testing::StartsWith("# For the second week.\nformat"),
                          HasSubstr("# Shown in the gallery.\ntitle"),
                          HasSubstr("# Small, for old laptops.\ntissue.width = 10"),
                          HasSubstr("# They find this one hard.\n[[steps]]\ntext = \"Now compare")));
  EXPECT_THAT(once, testing::EndsWith("\n# The end.\n"));
  EXPECT_EQ(once.find("# This is no"), once.rfind("# This is no"));
  saveScenario(prepare(loadScenario(file)).resolved(), file);
  EXPECT_EQ(readFile(file), once);
}

TEST(Saving, ACommentFollowsItsEventAndOutlivesItsKey) {
  EXPECT_EQ(
      withCommentsOf("gone = 1 # Why.\n# S2\n[[events]]\nat = 200\naction = 'shock'\n",
                     "a = 1\n[[events]]\nat = 5\naction = 'probe'\n[[events]]\nat = 200\naction = 'shock'\n"),
      "# Why.\na = 1\n[[events]]\nat = 5\naction = 'probe'\n# S2\n[[events]]\nat = 200\naction = 'shock'\n");
}

TEST(Saving, OverItsOwnFileKeepsTheEndAndTheFilesThatAreNotInUse) {
  const TemporaryFolder folder;
  writeFile(folder / "a.toml", readFile("tests/data/faults/sheet.toml") + "[data]\n'spare.stl' = 'AAAA'\n");
  const RunSetup setup = setupOf(loadScenario(folder / "a.toml"), nullptr);
  Session session(setup.experiment, nullptr);
  session.advanceBy(3);
  std::set<std::string> seen;
  for (const char* name : {"a.toml", "b.toml"})
    saveRecording(session.recording(), setup, folder / name, seen);
  EXPECT_EQ(loadScenario(folder / "a.toml").until, 40);
  EXPECT_TRUE(loadScenario(folder / "a.toml").data.contains("spare.stl"));
  EXPECT_EQ(loadScenario(folder / "b.toml").until, 3);
}

}  // namespace
}  // namespace rotorlab
