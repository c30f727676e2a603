#include <QDir>
#include <QMessageBox>
#include <QTest>
#include <QToolButton>
#include <future>

#include "core/support/files.h"
#include "tests/app/window/user.h"

namespace rotorlab {
namespace {

/// Keeps the solver's thread busy for as long as it lives, or for a minute if the window waits for it.
class BusySolver {
 public:
  explicit BusySolver(User& user) {
    user.controller().visit([released = release_.get_future().share()](Session& /*session*/) {
      EXPECT_EQ(released.wait_for(std::chrono::minutes(1)), std::future_status::ready)
          << "The window waited.";
      return std::string();
    });
  }
  BusySolver(const BusySolver&) = delete;
  BusySolver& operator=(const BusySolver&) = delete;
  ~BusySolver() { release_.set_value(); }

 private:
  std::promise<void> release_;
};

TEST(BusySolver, SavingAndClosingDoNotWaitForItAndLoseNothing) {
  const TemporaryFolder folder;
  User user("resting-sheet", "tissue.width=10 tissue.height=10");
  const std::map<QString, std::string> files = {{"save", "a.toml"},
                                                {"picture", "a.png"},
                                                {"charts", "a.csv"},
                                                {"data", "data"},
                                                {"checkpoint", "a.h5"}};
  {
    const BusySolver busy(user);
    user.controller().post({eventAt(0, "probe", "x=1 y=1")});
    for (const auto& [action, name] : files) user.startAndChoose(action, folder / name);
    EXPECT_FALSE(user.window().close());
    EXPECT_THAT(user.banner(), HasSubstr("will close when"));
  }
  User::waitUntil([&] { return !user.window().isVisible(); });
  for (const char* name : {"a.toml", "a.png", "data/scenario.toml", "a.h5"})
    EXPECT_EQ(loadScenario(folder / name).events.size(), 1) << name;
  EXPECT_THAT(readFile(folder / "a.csv.json"), HasSubstr("probe"));
}

TEST(BusySolver, AFailedSaveKeepsTheWindowOpen) {
  const TemporaryFolder folder;
  User user("resting-sheet", "tissue.width=10 tissue.height=10");
  {
    const BusySolver busy(user);
    user.startAndChoose("save", folder / "a.toml");
    makeFolder(folder / "a.toml");
    user.window().close();
  }
  user.settle();
  QTest::qWait(50);
  EXPECT_TRUE(user.window().isVisible());
  EXPECT_THAT(user.banner(), HasSubstr("cannot be written"));
}

TEST(Saving, CtrlSKeepsALessonThatHasBeenPlayed) {
  const TemporaryFolder folder;
  const Scenario lesson = prepare(loadScenario("lesson-threshold")).resolved();
  writeFile(folder / "mine.toml", formatScenario(lesson));
  User user(folder / "mine.toml");
  for (int time = 0; time < 3; ++time) user.press("next-step");
  user.pressAndChoose("save", folder / "mine.toml");
  EXPECT_THAT(user.banner(), HasSubstr("Saved"));
  EXPECT_EQ(readFile(folder / "mine.toml"), formatScenario(lesson));
}

TEST(Saving, TheWorkOfAClosedWindowCanBeOpenedAgain) {
  {
    User user("resting-sheet", "tissue.width=10 tissue.height=10", true);
    user.controller().post({eventAt(0, "probe", "x=1 y=1")});
    const QDir recovery(qEnvironmentVariable("XDG_DATA_HOME") + "/rotorlab/recovery");
    User::waitUntil([&] { return !recovery.entryList({"work-*.toml"}).isEmpty(); });
  }
  User user("p-rules");
  user.press("last-work");
  EXPECT_EQ(user.controller().recording().get().events.at(0).action, "probe");
}

TEST(Warnings, AreShownTogetherAndStayInTheStatusBar) {
  User user("resting-sheet", "tissue.width=10 tissue.height=10 tissue.dx=1 solver.dt=0.03");
  EXPECT_THAT(user.banner(), AllOf(HasSubstr("in place of 0.03"), HasSubstr("tissue.dx = ")));
  auto& button = user.find<QToolButton>("warnings");
  User::waitUntil([&] { return button.isVisible(); });
  EXPECT_THAT(button.text().toStdString(), HasSubstr("2 warnings"));
  button.click();
  EXPECT_THAT(user.find<QMessageBox>().text().toStdString(), HasSubstr("tissue.dx = "));
}

}  // namespace
}  // namespace rotorlab
