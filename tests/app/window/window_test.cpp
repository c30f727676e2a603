#include <QAction>
#include <QComboBox>
#include <QLineEdit>
#include <QLineSeries>
#include <QSlider>
#include <QTest>
#include <set>

#include <QApplication>
#include <QTimer>
#include "app/charts/trace_chart.h"
#include "app/window/charts/chart_panel.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "tests/app/window/user.h"
#include "tests/support/program.h"

namespace rotorlab {
namespace {

/// NaN does not equal itself, so this compares the bits.
bool identical(const std::vector<float>& a, const std::vector<float>& b) {
  return a.size() == b.size() && std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

TEST(Window, ASavedRunWithClicksReplaysBitForBit) {
  const TemporaryFolder folder;
  User user("spiral");
  user.click(user.scene().positionOf({20, 30}));
  user.drag({80, 80}, {95, 70});
  user.press("obstacle");
  user.drag({40, 20}, {70, 25});
  user.type("tissue.diffusion", "0,35");
  user.find<QWidget>("cell.p.tau_d").findChild<QSlider*>()->triggerAction(QSlider::SliderPageStepSub);
  const double later = user.time() + 50;
  User::waitUntil([&] { return user.time() > later; });
  user.press("play");
  const std::vector<float> byHand = user.values();
  const double end = user.time();
  user.pressAndChoose("save", folder / "mine");

  user.press("replay");
  User::waitUntil([&] { return !user.controller().state().playing; });
  EXPECT_EQ(user.time(), end);
  EXPECT_TRUE(identical(user.values(), byHand));

  user.press("reset");
  EXPECT_FALSE(identical(user.values(), byHand));
  user.pressAndChoose("open", folder / "mine.toml");
  User::waitUntil([&] { return !user.controller().state().playing; });
  EXPECT_TRUE(identical(user.values(), byHand));

  ASSERT_EQ(runRotorlab({"run", folder / "mine.toml", "--out", folder / "run"}).status, 0);
  const auto run = startRun(prepare(loadScenario(folder / "mine.toml")), user.controller().device());
  run->advanceTo(run->clock().tickAt(end));
  EXPECT_TRUE(identical(potentialsOf(*run), byHand));
  EXPECT_EQ(summaryEntry(folder / "run", "state_checksum"), run->stateChecksum());
}

class Sharing : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(Window, Sharing,
                         testing::Values("heart", "spiral", "scar-reentry", "scroll-wave",
                                         "t-tubule-branched", "calcium-spiral", "sunspot", "star",
                                         "line-slab", "sat-random", "p-deep"));

TEST_P(Sharing, GivesTheSamePictureAsCopying) {
  User user(GetParam());
  user.press("play");
  const bool shares = user.scene().isShared();
  EXPECT_THAT(user.status("sharing"), HasSubstr(shares ? "shared" : "copied"));
  if (!shares && !environmentVariable("ROTORLAB_EXPECT_SHARING")) {
    GTEST_SKIP() << "These drivers do not share.";
  }
  ASSERT_TRUE(shares);
  if (user.controller().current()->experiment.scenario.simulation.starts_with("cardiac")) {
    user.press("obstacle");
    user.drag({40, 20}, {70, 25});
  } else if (user.scene().frame().tree) {
    for (int i = 0; i < 4; ++i) user.press("step");
  } else {
    for (int i = 0; i < 12; ++i) user.press("step");
    user.choose("isosurfaces", "3 isosurfaces");
    ASSERT_GT(user.scene().frame().isosurfaces.corners->size(), 1000);
    ASSERT_TRUE(user.scene().isShared());
  }
  const Picture shared = user.scene().picture();
  // Without asking for a new frame, whose triangles could come in another order.
  user.find<QAction>("share").trigger();
  EXPECT_TRUE(user.scene().picture().bytes == shared.bytes);
  EXPECT_FALSE(user.scene().isShared());
  EXPECT_GT(std::set(shared.bytes.begin(), shared.bytes.end()).size(), 200) << "The picture is not blank.";
}

TEST(Window, AProbeIsCharted) {
  User user("spiral");
  user.press("probe");
  user.click(user.scene().positionOf({30, 30}));
  const QList<QAbstractSeries*> lines = user.find<ChartPanel>().findChild<QChartView*>()->chart()->series();
  User::waitUntil([&] {
    const QList<QPointF> points = qobject_cast<QLineSeries*>(lines[1])->points();
    return std::ranges::any_of(points, [](QPointF point) { return point.y() > -20; });
  });
  EXPECT_TRUE(lines[1]->isVisible());
  EXPECT_FALSE(lines[2]->isVisible());
}

TEST(Window, ABlowUpPausesSaysSoAndCanBeReset) {
  User user("spiral");
  user.type("cell.p.tau_si", "0.001");
  User::waitUntil([&] { return user.controller().state().failed; });
  EXPECT_THAT(user.banner(), AllOf(HasSubstr("blew up"), HasSubstr("Reset")));
  user.press("reset");
  User::waitUntil([&] { return user.time() > 20; });
  EXPECT_TRUE(user.controller().state().playing);
  EXPECT_EQ(user.controller().current()->experiment.parameters.number("cell.p.tau_si"), 45);
}

TEST(Window, BadInputIsExplainedAndTheRunGoesOn) {
  const TemporaryFolder folder;
  User user("spiral");
  user.click(user.scene().positionOf({20, 30}));
  user.type("solver.dt", "1");
  EXPECT_THAT(user.banner(), HasSubstr("The longest stable step"));
  user.type("tissue.diffusion", "0.9");
  EXPECT_THAT(user.banner(), HasSubstr("shortened"));
  writeFile(folder / "bad.toml",
            "format = 1\nsimulation = \"cardiac\"\nuntil = 1\n[parameters]\ntissue.dz = 1\n");
  user.pressAndChoose("open", folder / "bad.toml");
  EXPECT_THAT(user.banner(), AllOf(HasSubstr("bad.toml:5"), HasSubstr("tissue.dx")));
  EXPECT_TRUE(user.controller().state().playing);
  EXPECT_EQ(user.controller().recording().get().events.size(), 2);
}

TEST(Window, SwitchesScenarioFieldAndDevice) {
  User user("spiral");
  QTimer::singleShot(0, [] {
    auto* search = QApplication::activeModalWidget()->findChild<QLineEdit*>();
    QTest::keyClicks(search, "STEADY beeler");
    QTest::keyClick(search, Qt::Key_Return);
  });
  user.press("gallery");
  user.settle();
  EXPECT_EQ(user.controller().current()->base.name, "br-rotor");
  QTest::keyClick(&user.find<QComboBox>("field"), Qt::Key_End);
  QTest::keyClick(&user.find<QComboBox>("field"), Qt::Key_Up);  // The last is the regions.
  user.settle();
  EXPECT_EQ(user.scene().frame().info.key, "ik.x1");
  user.press("device-host");
  EXPECT_EQ(user.status("device"), "Host solver");
  EXPECT_NEAR(user.valueAt({120, 120}), 0.0001, 0.01) << "The gate x1 is still shown.";
}

TEST(Window, SavesAPictureAndAMovie) {
  const TemporaryFolder folder;
  User user("resting-sheet", "tissue.width=10 tissue.height=10");
  user.pressAndChoose("picture", folder / "a.png");
  EXPECT_EQ(QImage(QString::fromStdString(folder / "a.png")).size(), QSize(1920, 1080));
  user.pressAndChoose("movie", folder / "a.mp4");
  User::waitUntil([&] { return user.banner().find("a.png") == std::string::npos && !user.banner().empty(); });
  EXPECT_THAT(user.banner(), AllOf(HasSubstr("Saved"), HasSubstr("a.mp4")));
  EXPECT_EQ(runProgram("ffprobe", {"-v", "error", "-show_entries", "stream=width,nb_frames", "-of", "csv=p=0",
                                   folder / "a.mp4"})
                .out,
            "1280,313\n");
}

}  // namespace
}  // namespace rotorlab
