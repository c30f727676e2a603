#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QSlider>
#include <QTest>
#include <QTextBrowser>
#include <QTimer>
#include "core/support/files.h"
#include "tests/app/cli/likeness.h"
#include "tests/app/window/user.h"
#include "tests/support/program.h"

namespace rotorlab {

namespace {

void push(User& user, const char* button) {
  user.find<QPushButton>(button).click();
  user.settle();
  user.settle();
}

void addStep(User& user, const QString& text) {
  push(user, "add-step");
  QTest::keyClicks(&user.find<QPlainTextEdit>("step-text"), text);
}

void playOn(User& user, double duration) {
  user.controller().seek(user.time() + duration);
  user.settle();
}

std::vector<std::string> textsOf(User& user) {
  std::vector<std::string> texts;
  for (const LessonStep& step : user.window().lesson().steps()) texts.push_back(step.text);
  return texts;
}

const std::string tinySheet = "tissue.width=40 tissue.height=40 view.speed=1";

TEST(LessonEditor, WhatWasDoneComesBackBitForBitFromTheSavedFile) {
  const TemporaryFolder folder;
  User user("resting-sheet", tinySheet);
  user.press("edit-lesson");
  playOn(user, 7);
  user.click(user.scene().positionOf({10, 10}));
  playOn(user, 40);
  addStep(user, "A **first** <wave> & more.");
  EXPECT_THAT(user.find<QTextBrowser>("guide").toPlainText().toStdString(),
              HasSubstr("A first <wave> & more."));

  playOn(user, 15);
  user.press("obstacle");
  user.drag({30, 5}, {30, 25});
  playOn(user, 10);
  user.controller().change("cell.drug.j_so", 0.5);
  user.controller().showAid("phases", true);
  playOn(user, 20);
  addStep(user, "What now?");
  user.find<QCheckBox>("step-asks").click();
  QTest::keyClicks(&user.find<QLineEdit>("choice-A"), "This");
  EXPECT_TRUE(user.find<QLabel>("step-note").isVisible());
  QTest::keyClicks(&user.find<QLineEdit>("choice-B"), "That");
  user.find<QRadioButton>("right-B").click();
  QTest::keyClicks(&user.find<QPlainTextEdit>("step-explanation"), "Because.");
  QTimer::singleShot(200, [] {
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    dialog->findChild<QLineEdit*>("fileNameEdit")
        ->setText(QFileInfo("tests/data/baselines/sheet.png").absoluteFilePath());
    dialog->accept();
  });
  push(user, "step-picture");

  user.press("shock");
  user.controller().setPlaying(false);
  user.settle();
  playOn(user, 30);
  addStep(user, "The end.");
  const std::vector<float> byHand = user.values();
  const double end = user.time();
  user.pressAndChoose("save", folder / "mine.toml");

  const Scenario saved = loadScenario(folder / "mine.toml");
  ASSERT_EQ(saved.steps.size(), 3);
  EXPECT_THAT(saved.events, testing::IsEmpty());
  EXPECT_EQ(saved.steps[0].play, 55) << "It goes on until the next action.";
  EXPECT_THAT(saved.steps[1].choices, testing::ElementsAre("This", "That"));
  EXPECT_EQ(saved.steps[1].answer, 2);
  EXPECT_EQ(saved.steps[1].explanation, "Because.");
  EXPECT_EQ(*saved.data.at(saved.steps[1].picture), readFile("tests/data/baselines/sheet.png"));
  EXPECT_TRUE(saved.steps[1].view.contains("phases"));
  EXPECT_EQ(saved.steps[2].press, "shock");
  EXPECT_EQ(runRotorlab({"lesson", folder / "mine.toml"}).status, 0);

  user.pressAndChoose("open", folder / "mine.toml");
  user.window().lesson().goToEndOf(2);
  user.settle();
  EXPECT_EQ(user.time(), end);
  EXPECT_THAT(user.values(), testing::Pointwise(testing::NanSensitiveFloatNear(0), byHand));
  const std::string first = readFile(folder / "mine.toml");
  std::filesystem::remove(folder / "mine.toml");
  user.pressAndChoose("save", folder / "mine.toml");
  EXPECT_EQ(readFile(folder / "mine.toml"), first);
}

TEST(LessonEditor, CtrlBMakesBoldAndStartsNoComparison) {
  User user("resting-sheet", tinySheet);
  user.press("edit-lesson");
  addStep(user, "A ");
  auto& text = user.find<QPlainTextEdit>("step-text");
  for (const char* words : {"bold", " word"}) {
    QTest::keyClick(&text, Qt::Key_B, Qt::ControlModifier);
    QTest::keyClicks(&text, words);
  }
  user.settle();
  EXPECT_EQ(user.window().lesson().steps().at(0).text, "A **bold** word");
  EXPECT_FALSE(user.controller().compared());
}

TEST(LessonEditor, StepsAreMovedDeletedAndBroughtBack) {
  User user("resting-sheet", tinySheet);
  user.press("edit-lesson");
  addStep(user, "One");
  user.click(user.scene().positionOf({10, 10}));
  addStep(user, "Two");
  EXPECT_GT(user.window().lesson().steps().at(1).play, 0) << "A click while paused is given time to show.";
  user.find<QDoubleSpinBox>("step-play").setValue(12);
  user.settle();
  EXPECT_GT(user.valueAt({10, 10}), -40);
  addStep(user, "Three");
  push(user, "step-up");
  EXPECT_THAT(textsOf(user), testing::ElementsAre("One", "Three", "Two"));
  EXPECT_LT(user.valueAt({10, 10}), -80) << "The run is at the end of the chosen step.";
  push(user, "step-delete");
  EXPECT_THAT(textsOf(user), testing::ElementsAre("One", "Two"));
  for (int i = 0; i < 2; ++i) push(user, "lesson-undo");
  EXPECT_THAT(textsOf(user), testing::ElementsAre("One", "Two", "Three"));
  push(user, "lesson-redo");
  user.press("reset");
  EXPECT_THAT(textsOf(user), testing::ElementsAre("One", "Three", "Two"));
  user.type("tissue.dx", "0.4");
  user.settle();
  EXPECT_EQ(textsOf(user).size(), 3) << "A parameter that restarts the run keeps the steps.";

  QTimer::singleShot(200, [] { qobject_cast<QMessageBox*>(QApplication::activeModalWidget())->reject(); });
  user.controller().open(loadScenario("spiral"));
  user.settle();
  EXPECT_EQ(textsOf(user).size(), 3) << "Unsaved steps are not dropped without asking.";
}

TEST(ExportDialog, ShowsTheChosenMomentEstimatesTheFileAndLeavesTheRunAsItWas) {
  const TemporaryFolder folder;
  User user("human-spiral");
  user.press("play");
  user.controller().seek(100);
  user.settle();
  const std::vector<float> before = user.values();
  double kilobytes = 0;
  QTimer::singleShot(0, [&] {
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    dialog->findChild<QDoubleSpinBox*>("from")->setValue(200);
    dialog->findChild<QDoubleSpinBox*>("to")->setValue(700);
    dialog->findChild<QComboBox*>("background")->setCurrentText("White");
    dialog->findChild<QSlider*>("moment")->setValue(0);
    const auto* summary = dialog->findChild<QLabel*>("export-summary");
    User::waitUntil([&] { return summary->text().startsWith("2.1 s") && summary->text().contains(" kB"); });
    kilobytes = summary->text().section("about ", 1).section(' ', 0, 0).toDouble();
    const QImage preview = dialog->findChild<QLabel*>("preview")->pixmap().toImage();
    ASSERT_EQ(runRotorlab({"image", "human-spiral", "--until", "200", "--theme", "light", "--size", "560x315",
                           "--out", folder / "a.png"})
                  .status,
              0);
    preview.save(QString::fromStdString(folder / "b.png"));
    dialog->reject();
  });
  user.press("movie");
  user.settle();
  EXPECT_GT(likeness(folder / "a.png", folder / "b.png"), 40);
  EXPECT_EQ(user.values(), before);
  EXPECT_NE(user.colourAt({3, 3}), QColor(Qt::white));
  ASSERT_EQ(runRotorlab({"movie", "human-spiral", "--from", "200", "--until", "700", "--theme", "light",
                         "--out", folder / "a.mp4"})
                .status,
            0);
  EXPECT_THAT(1000 * kilobytes / static_cast<double>(readFile(folder / "a.mp4").size()),
              AllOf(testing::Gt(0.5), testing::Lt(2)));
}

}  // namespace

}  // namespace rotorlab
