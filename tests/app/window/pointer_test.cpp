#include <algorithm>
#include <cmath>

#include "tests/app/window/user.h"

// These run at display scales of 1, 1.5 and 2.
namespace rotorlab {
namespace {

TEST(Pointer, AClickOnRestingTissueStartsAWaveInTheFieldAndInThePixels) {
  User user("resting-sheet");
  const Point clicked{30, 80};
  const Point nearby{38, 80};
  const Point faraway{90, 20};
  user.press("play");
  EXPECT_LT(user.colourAt(user.scene().positionOf(clicked)).red(), 30);
  user.click(user.scene().positionOf(clicked));
  user.press("step");
  EXPECT_GT(user.valueAt(clicked), -40);
  EXPECT_LT(user.valueAt(nearby), -80);

  for (int i = 0; i < 25; ++i) user.press("step");
  EXPECT_GT(user.valueAt(nearby), -20);
  EXPECT_GT(user.colourAt(user.scene().positionOf(nearby)).red(), 220);
  EXPECT_LT(user.valueAt(faraway), -80);
  EXPECT_LT(user.colourAt(user.scene().positionOf(faraway)).red(), 30);
}

TEST(Pointer, AClickLandsOnTheNodeDrawnUnderItAtAnyZoom) {
  User user("resting-sheet", "tissue.width=21 tissue.height=14 view.centre_trace=off");
  user.press("play");
  user.press("obstacle");
  user.type("radius", "0");
  const auto isObstacle = [&](QPointF position) { return user.colourAt(position).red() > 90; };
  const QPointF middle = user.scene().positionOf({10, 7});
  for (const int notches : {0, 4, 8}) {
    user.turnWheel(middle + QPointF(37, -21), notches);
    for (const QPointF offset : {QPointF(-171, 44), QPointF(103, -49), QPointF(5, 2)}) {
      const QPointF position = middle + offset;
      const QPointF onAPixel =
          QPointF((position * user.scene().devicePixelRatioF()).toPoint()) / user.scene().devicePixelRatioF();
      EXPECT_FALSE(isObstacle(onAPixel));
      user.click(onAPixel);
      const std::vector<float> values = user.values();
      ASSERT_EQ(std::ranges::count_if(values, [](float value) { return std::isnan(value); }), 1);

      const auto [row, column] = std::div(
          static_cast<int>(std::ranges::find_if(values, [](float value) { return std::isnan(value); }) -
                           values.begin()),
          60);
      const QPointF node = user.scene().positionOf({column * 0.35, row * 0.35});
      const double half = (user.scene().positionOf({0.175, 0}) - user.scene().positionOf({0, 0})).x();
      EXPECT_LE(std::max(std::abs(node.x() - onAPixel.x()), std::abs(node.y() - onAPixel.y())), half);
      for (const QPointF side : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)}) {
        EXPECT_TRUE(isObstacle(node + side * (half - 1.5)));
        EXPECT_FALSE(isObstacle(node + side * (half + 1.5)));
      }
      user.press("reset");
    }
  }
}

TEST(Pointer, DraggingPaintsErasesAndPans) {
  User user("resting-sheet");
  user.press("obstacle");
  user.drag({20, 20}, {90, 60});
  EXPECT_TRUE(std::isnan(user.valueAt({55, 40})));
  user.press("erase");
  user.drag({55, 20}, {55, 60});
  EXPECT_FALSE(std::isnan(user.valueAt({55, 40})));
  EXPECT_TRUE(std::isnan(user.valueAt({90, 60})));

  user.turnWheel(user.scene().positionOf({56, 56}), 6);
  const QPointF target = user.scene().positionOf({60, 50});
  user.drag({56, 56}, {60, 50}, Qt::RightButton);
  EXPECT_LT((user.scene().positionOf({56, 56}) - target).manhattanLength(), 0.01);
}

}  // namespace
}  // namespace rotorlab
