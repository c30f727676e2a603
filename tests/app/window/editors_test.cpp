#include <QComboBox>
#include <QLineEdit>

#include "app/window/common/value_editor.h"
#include "tests/app/window/user.h"
#include "tests/support/toy_simulation.h"

namespace rotorlab {

namespace {

void openToy(User& user) {
  user.controller().player().open([] {
    RunSetup setup{.experiment = toyExperiment({.until = 100}), .plays = false};
    setup.view = readView({}, setup.experiment.description());
    setup.base = setup.experiment.scenario;
    return setup;
  });
  User::waitUntil([&] { return user.controller().current()->base.simulation == "toy"; });
  user.settle();
}

std::string shownIn(User& user, const char* key) {
  return user.find<ValueEditor>(key).findChild<QLineEdit*>()->text().toStdString();
}

TEST(Editors, AnInheritedValueFollowsItsParentAndFreeTextCanBeTyped) {
  User user("resting-sheet");
  openToy(user);
  user.type("parent", "3");
  user.type("formula", "1 - 0.5 * x / 20");
  user.settle();
  EXPECT_EQ(shownIn(user, "child"), "3");
  EXPECT_EQ(shownIn(user, "formula"), "1 - 0.5 * x / 20");
  EXPECT_EQ(toText(user.controller().parameters().at("formula").value), "1 - 0.5 * x / 20");
  const Scenario recorded = user.controller().recording().get();
  ASSERT_EQ(recorded.events.size(), 2);
  for (const Event& event : recorded.events) EXPECT_FALSE(event.arguments.contains("child"));
}

TEST(Editors, ResetDoesNotBringBackASliderThatWasUndone) {
  User user("resting-sheet");
  const auto isChosenAfterReset = [&] {
    user.settle();
    user.press("reset");
    user.settle();
    return user.controller().current()->experiment.parameters.isChosen("tissue.anisotropy");
  };
  ASSERT_FALSE(isChosenAfterReset());
  user.controller().change("tissue.anisotropy", 2.0);
  user.settle();
  user.press("undo");
  EXPECT_FALSE(isChosenAfterReset());
  user.controller().change("tissue.anisotropy", 2.0);
  EXPECT_TRUE(isChosenAfterReset());
}

TEST(Cable, AClickAnywhereOnTheBandUsesTheToolWithItsChosenWord) {
  User user("resting-sheet");
  openToy(user);
  user.controller().step();
  user.settle();
  auto* sign = user.find<ValueEditor>("sign").findChild<QComboBox*>();
  emit sign->textActivated("minus");
  const QPointF above = user.scene().positionOf({20, 0}) - QPointF(0, 25);
  const QColor before = user.colourAt(above - QPointF(0, 15));
  user.click(above);
  user.controller().step();
  user.settle();
  EXPECT_EQ(user.valueAt({20, 0}), -1);
  EXPECT_NE(user.colourAt(above - QPointF(0, 15)), before);
}

}  // namespace

}  // namespace rotorlab
