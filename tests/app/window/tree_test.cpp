#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QToolButton>

#include "core/support/files.h"
#include "tests/app/window/user.h"

namespace rotorlab {
namespace {

std::string paneText(User& user, const QString& name) {
  return user.find<QPlainTextEdit>(name).toPlainText().toStdString();
}

TEST(Pointer, AClickPicksTheMembraneThatIsDrawnThere) {
  User user("sat-satisfiable", "view.speed=0.0001");
  for (int i = 0; i < 7; ++i) user.press("step");
  for (const QString look : {"Division tree", "Nested membranes"}) {
    user.find<QToolButton>(look).click();
    for (const double membrane : {3, 6}) {
      const QPointF place = user.scene().positionOf({membrane});
      const QColor colour = user.colourAt(place + QPointF(2, 0));
      EXPECT_EQ(colour.red() > colour.blue(), membrane == 3) << "Odd ones are positive, and orange.";
      user.click(place);
      EXPECT_EQ(user.scene().frame().tree->picked, membrane);
    }
  }
  EXPECT_THAT(paneText(user, "Membrane"),
              AllOf(HasSubstr("[d{3}]'2 --> +[d{3}]-[d{3}]"), HasSubstr("Step 1: second of"),
                    HasSubstr("Step 4: first of")));
  user.press("back");
  EXPECT_EQ(user.time(), 6);
  EXPECT_EQ(user.scene().frame().field->size(), 5);
}

TEST(Window, OneMembraneOfAMillionCanBeReachedAndPicked) {
  User user("p-test", "view.speed=1000 let.n=1");
  User::waitUntil([&] { return user.time() == 20 && !user.controller().state().playing; });
  user.settle();
  ASSERT_EQ(user.scene().frame().field->size(), 1'048'577);
  for (const auto& [look, membrane] :
       {std::pair{"Division tree", 700'001.0}, {"Nested membranes", 123'456.0}}) {
    user.find<QToolButton>(look).click();
    for (int turn = 0; turn < (membrane > 200'000 ? 10 : 5); ++turn)
      user.turnWheel(user.scene().positionOf({membrane}), 5);
    const QPointF place = user.scene().positionOf({membrane});
    EXPECT_GT(user.colourAt(place).red(), user.colourAt(place).blue());
    user.click(place);
    EXPECT_EQ(user.scene().frame().tree->picked, membrane);
  }
}

TEST(Window, TheEditorMarksAnErrorAndRunsAgain) {
  const TemporaryFolder folder;
  writeFile(folder / "mine.pli", "def main() {\n  @mu = []'1;\n  @ms(1) = a\n  [a]'1 --> []yes;\n}\n");
  User user("p-rules");
  user.pressAndChoose("open", folder / "mine.pli");
  auto& editor = user.find<QPlainTextEdit>("source");
  ASSERT_TRUE(editor.isVisible());
  EXPECT_EQ(editor.extraSelections().at(0).cursor.blockNumber(), 3);
  EXPECT_THAT(user.find<QLabel>("source-error").text().toStdString(), HasSubstr("Line 4: expected ';'"));
  EXPECT_EQ(user.controller().current()->base.name, "p-rules");

  editor.insertPlainText(";");
  user.find<QPushButton>("run-again").click();
  User::waitUntil([&] { return user.controller().state().isOver; });
  user.settle();
  EXPECT_THAT(paneText(user, "Outcome"), HasSubstr("Answer: yes"));
  EXPECT_TRUE(editor.extraSelections().isEmpty());
  EXPECT_THAT(user.controller().recording().get().files.at("mine.pli"), HasSubstr(";[a]'1"));
}

TEST(Window, AfterAnOverflowTheLastStepCanStillBeInspected) {
  const TemporaryFolder folder;
  writeFile(folder / "big.pli", "def main() { @mu = [a]'1; [a --> a*2000000000]'1; }");
  User user("p-rules");
  user.pressAndChoose("open", folder / "big.pli");
  User::waitUntil([&] { return user.controller().state().failed; });
  user.settle();
  EXPECT_THAT(user.banner(), HasSubstr("Step 3 was not taken"));
  user.click(user.scene().positionOf({0}));
  EXPECT_THAT(paneText(user, "Membrane"), HasSubstr("a*4000000000000000000"));
}

}  // namespace
}  // namespace rotorlab
