#include <QAccessible>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QLabel>
#include <QLineSeries>
#include <QMenu>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QStandardPaths>
#include <QTest>
#include <QTextBrowser>

#include <QSplitter>
#include <QToolBar>
#include "app/charts/trace_chart.h"
#include "app/window/parameters/parameter_panel.h"
#include "app/window/transport/timeline_slider.h"
#include "core/support/files.h"
#include "tests/app/window/user.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

std::size_t eventCountOf(User& user) {
  return user.controller().recording().get().events.size();
}

void awaitStep(User& user, std::size_t index) {
  User::waitUntil(
      [&] { return user.window().lesson().index() == index && !user.window().lesson().isPlaying(); });
  user.settle();
}

void playFor(User& user, double duration) {
  const double until = user.time() + duration;
  user.controller().setPlaying(true);
  User::waitUntil([&] { return user.time() >= until; });
  user.controller().setPlaying(false);
  user.settle();
}

TEST(Classroom, ALessonWaitsForTheClickAndCanGoBack) {
  User user("lesson-threshold", "view.speed=1");
  EXPECT_FALSE(user.controller().state().playing);
  EXPECT_TRUE(user.find<QToolBar>("tools")
                  .widgetForAction(&user.find<QAction>("stimulate"))
                  ->property("highlighted")
                  .toBool());
  user.click(user.scene().positionOf({5, 5}));
  EXPECT_EQ(user.window().lesson().index(), 0) << "A click elsewhere is the user's own.";
  user.press("undo");
  user.click(user.scene().positionOf({31, 38}));
  awaitStep(user, 1);
  EXPECT_EQ(user.time(), 80);
  EXPECT_THAT(user.find<QTextBrowser>("guide").toPlainText().toStdString(), HasSubstr("below the threshold"));
  user.press("next-step");
  awaitStep(user, 2);
  EXPECT_GT(user.valueAt({70, 38}), -40);
  user.press("previous-step");
  awaitStep(user, 1);
  EXPECT_EQ(user.time(), 80);
  EXPECT_EQ(eventCountOf(user), 3) << "The probes, and the weak stimulus.";
}

TEST(Classroom, APresentationHidesTheControlsAndObeysAClicker) {
  User user("lesson-scattering");
  const double usualType = user.find<QTextBrowser>("guide").font().pointSizeF();
  user.press("present");
  user.window().activateWindow();
  User::waitUntil([&] { return user.window().isActiveWindow(); });
  EXPECT_FALSE(user.find<ParameterPanel>().isVisible());
  EXPECT_GT(user.find<QTextBrowser>("guide").font().pointSizeF(), 1.3 * usualType);
  for (int press = 0; press < 2; ++press) QTest::keyClick(&user.scene(), Qt::Key_PageDown);
  awaitStep(user, 1);
  EXPECT_EQ(user.time(), 100);
  QTest::keyClick(&user.scene(), Qt::Key_Escape);
  user.settle();
  EXPECT_TRUE(user.find<QWidget>("solver.operator").isVisible());
  EXPECT_TRUE(user.find<QWidget>("solver.acceleration").property("highlighted").toBool());
}

TEST(Classroom, TheTimelineGoesBackAndUndoOutlivesAReset) {
  User user("resting-sheet", "view.speed=1");
  playFor(user, 50);
  user.click(user.scene().positionOf({30, 30}));
  const double clicked = user.time();
  playFor(user, 100);
  const double end = user.time();
  const std::vector<float> last = user.values();
  auto& timeline = user.find<TimelineSlider>("timeline");
  QTest::mouseClick(&timeline, Qt::LeftButton, {},
                    QPoint(static_cast<int>(timeline.acrossOf(clicked + 15)), 10));
  user.settle();
  EXPECT_NEAR(user.time(), clicked + 15, 3);
  EXPECT_GT(user.valueAt({30, 30}), -30);

  user.controller().seek(end);
  user.press("reset");
  EXPECT_EQ(eventCountOf(user), 0);
  user.press("undo");
  EXPECT_EQ(user.values(), last);
  user.press("undo");
  EXPECT_EQ(user.time(), clicked);
  EXPECT_EQ(eventCountOf(user), 0);
  user.press("redo");
  EXPECT_EQ(user.values(), last);
}

TEST(Classroom, ADrugActsOnTheCopyAlone) {
  User user("spiral", "view.speed=1");
  user.press("compare");
  user.choose("compared-key", "cell.drug.j_fi");
  user.type("compared-value", "100");
  playFor(user, 350);
  auto& copy = user.find<SceneView>("copy");
  EXPECT_EQ(copy.frame().time, user.time());
  EXPECT_LT(std::ranges::max(copy.frame().field->values()), -70)
      << "Without its fast current the wave has died.";
  EXPECT_GT(std::ranges::max(user.values()), -10);
  const QList<QAbstractSeries*> lines = user.find<QChartView>("Vm").chart()->series();
  User::waitUntil([&] { return lines[1]->isVisible(); });
  EXPECT_EQ(qobject_cast<QLineSeries*>(lines[1])->pen().style(), Qt::DashLine);
  user.turnWheel(user.scene().positionOf({30, 30}), 3);
  EXPECT_LT((copy.positionOf({30, 30}) - user.scene().positionOf({30, 30})).manhattanLength(), 3);
  user.press("compare");
  EXPECT_FALSE(copy.isVisible());
}

TEST(Classroom, EveryControlHasANameAndTheSceneTakesKeys) {
  for (const char* scenario : {"scar-reentry", "p-rules", "slab", "lesson-dye", "resting-sheet"}) {
    User user(scenario);
    user.press("compare");
    for (QWidget* widget : user.window().findChildren<QWidget*>()) {
      if (!widget->isVisible() || widget->focusProxy() != nullptr ||
          (widget->focusPolicy() & Qt::TabFocus) == 0)
        continue;
      EXPECT_FALSE(QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
          << scenario << ": " << widget->metaObject()->className() << " "
          << widget->objectName().toStdString();
    }
    const std::size_t before = eventCountOf(user);
    for (const Qt::Key key : {Qt::Key_Left, Qt::Key_Return}) QTest::keyClick(&user.scene(), key);
    if (std::string(scenario).ends_with("sheet")) {
      EXPECT_EQ(eventCountOf(user), before + 1);
    }
  }
}

TEST(Classroom, TheLightThemeReachesSceneChartsAndClipboard) {
  User user("resting-sheet");
  user.press("light");
  EXPECT_EQ(user.colourAt({3, 3}), QColor(Qt::white));
  EXPECT_EQ(user.find<QChartView>("Vm").grab().toImage().pixelColor(2, 2), QColor(Qt::white));
  user.press("copy-picture");
  EXPECT_EQ(QGuiApplication::clipboard()->image().pixelColor(2, 2), QColor(Qt::white));
  user.press("light");
}

TEST(Classroom, ADroppedPictureBringsBackItsMomentAndIsRemembered) {
  const TemporaryFolder folder;
  User user("spiral");
  user.click(user.scene().positionOf({20, 30}));
  playFor(user, 20);
  user.pressAndChoose("picture", folder / "a.png");
  const std::vector<float> saved = user.values();
  user.press("shock");

  QMimeData files;
  files.setUrls({QUrl::fromLocalFile(QString::fromStdString(folder / "a.png"))});
  QDragEnterEvent entering({500, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
  QDropEvent drop({500, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
  for (QEvent* event : std::initializer_list<QEvent*>{&entering, &drop})
    QApplication::sendEvent(user.window().windowHandle(), event);
  user.settle();
  EXPECT_EQ(user.values(), saved);
  emit qobject_cast<QMenu*>(user.find<QMenu>("recent").parent())->aboutToShow();
  EXPECT_THAT(user.find<QMenu>("recent").actions().at(0)->text().toStdString(), HasSubstr("a.png"));
}

TEST(Classroom, WorkIsRecoveredAfterACrashAndTheLayoutRemembered) {
  const std::filesystem::path folder =
      QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString() +
      "/rotorlab/recovery";
  std::vector<float> values;
  std::string kept;
  {
    User user("spiral", "", true);
    if (user.find<QAction>("simple").isChecked()) user.press("simple");
    user.press("play");
    user.click(user.scene().positionOf({20, 30}));
    user.press("step");
    // Work is kept soon after an event, and on a busy machine that may be before the step.
    user.click(user.scene().positionOf({60, 30}));
    values = user.values();
    User::waitUntil([&] {
      for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".toml") kept = readFile(entry);
      }
      return kept.find("\"stimulate\"") != kept.rfind("\"stimulate\"");
    });
    user.find<QSplitter>("columns").setSizes({333, 700, 300});
    user.window().close();
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder)) << "A good end leaves nothing.";
  writeFile(folder / "work-crashed.toml", kept);
  User user("resting-sheet", "", true);
  EXPECT_GT(user.find<QSplitter>("columns").sizes()[0], 300);
  user.find<QPushButton>("banner-action").click();
  user.settle();
  EXPECT_EQ(user.values(), values);
}

TEST(Bench, AMapSwitchesItsMeasurementOnAndACheckpointGoesOn) {
  const TemporaryFolder folder;
  User user("spiral", "view.speed=1");
  user.press("map-apd");
  playFor(user, 300);
  EXPECT_THAT(user.valueAt({20, 20}), AllOf(testing::Gt(30), testing::Lt(100)));
  user.pressAndChoose("checkpoint", folder / "a.h5");
  const double saved = user.time();
  user.press("step");
  const float later = user.valueAt({20, 20});
  user.pressAndChoose("open", folder / "a.h5");
  EXPECT_EQ(user.time(), saved);
  user.press("step");
  EXPECT_EQ(user.valueAt({20, 20}), later);
  user.press("study-s1s2");
  User::waitUntil([&] { return user.find<QLabel>("study-summary").text().contains("slope"); });
}

TEST(Bench, EditedEquationsRunAndTravelWithTheScenario) {
  User user("resting-sheet", "cell.model=mitchell-schaeffer tissue.width=10 tissue.height=10");
  user.press("editor");
  auto& editor = user.find<QPlainTextEdit>("source");
  const QString original = editor.toPlainText();
  editor.setPlainText(QString(original).replace("dot(u) = ", "dot(u) = nothing + "));
  user.find<QPushButton>("run-again").click();
  user.settle();
  EXPECT_THAT(user.find<QLabel>("source-error").text().toStdString(), HasSubstr("'nothing'"));
  editor.setPlainText(QString(original).replace("dot(u) = ", "dot(u) = 0.05 + "));
  user.find<QPushButton>("run-again").click();
  user.settle();
  User::waitUntil([&] { return user.valueAt({5, 5}) > 0; });
  EXPECT_THAT(user.controller().recording().get().files.at("mitchell-schaeffer-edited.mmt"),
              HasSubstr("0.05 + "));
}

TEST(Bench, AModelsLongNamesFitThePanel) {
  User user("resting-sheet",
            "cell.model=tests/data/relaxing.cellml tissue.width=10 tissue.height=10 tissue.dx=1");
  auto& panel = *user.window().findChild<ParameterPanel*>();
  user.settle();
  ASSERT_NE(panel.findChild<QWidget*>("cell.potential"), nullptr);
  EXPECT_LE(panel.widget()->width(), panel.viewport()->width());
}

}  // namespace
}  // namespace rotorlab
