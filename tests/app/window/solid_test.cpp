#include <QCheckBox>

#include "tests/app/window/user.h"

namespace rotorlab {
namespace {

constexpr const char* restingBlock =
    "tissue.start=rest tissue.width=32 tissue.height=32 view.look=surface view.zoom=1 ";

Point placeOfLastEvent(User& user) {
  const Event event = user.controller().recording().get().events.back();
  const auto along = [&](const char* axis) { return std::get<double>(event.arguments.at(axis).value); };
  return {along("x"), along("y"), along("z")};
}

void expectSamePlace(Point found, Point expected) {
  EXPECT_LT(std::hypot(found.x - expected.x, found.y - expected.y, found.z - expected.z), 1e-6);
}

TEST(Pointer, AClickOnASolidStimulatesTheSurfaceThere) {
  User user("scroll-wave", restingBlock);
  const Point top{8, 20, 16};
  user.press("play");
  EXPECT_LT(user.colourAt(user.scene().positionOf(top)).red(), 60);
  user.click(user.scene().positionOf(top));
  expectSamePlace(placeOfLastEvent(user), top);
  for (int i = 0; i < 6; ++i) user.press("step");
  EXPECT_GT(user.valueAt(top), -10);
  EXPECT_GT(user.colourAt(user.scene().positionOf(top)).red(), 200);
  EXPECT_LT(user.valueAt({8, 20, 0}), -75);
}

TEST(Pointer, ACutIsDraggedByItsCornerAndProbedByAClick) {
  User user("scroll-wave", std::string(restingBlock) + "view.cut=y");
  const double margin = 0.04 * user.scene().frame().solid->radius;
  user.drag({32 + margin, 16, 16 + margin}, {32 + margin, 24, 16 + margin});
  EXPECT_NEAR(user.controller().current()->view.cutAt, 0.75, 1e-3);
  user.press("probe");
  user.click(user.scene().positionOf({12, 24, 8}));
  expectSamePlace(placeOfLastEvent(user), {12, 24, 8});

  const double yaw = user.controller().current()->view.yaw;
  user.drag({12, 24, 8}, {20, 24, 8}, Qt::RightButton);
  EXPECT_LT(user.controller().current()->view.yaw, yaw - 10);
}

TEST(Window, TheFilamentAndTheFibresAppearOnRequest) {
  User user("scroll-wave", "view.look=surface");
  user.press("play");
  const auto pixelsOf = [&](Colour colour) {
    const std::vector<std::uint8_t> bytes = user.scene().picture().bytes;
    int count = 0;
    for (std::size_t i = 0; i < bytes.size(); i += 4)
      count += Colour{bytes[i], bytes[i + 1], bytes[i + 2]} == colour ? 1 : 0;
    return count;
  };
  const Picture plain = user.scene().picture();
  user.find<QCheckBox>("grain").click();
  EXPECT_FALSE(user.scene().picture().bytes == plain.bytes);
  EXPECT_EQ(pixelsOf(paletteColour(accentColour)), 0);
  user.choose("look", "Wave front");
  user.settle();
  EXPECT_GT(pixelsOf(paletteColour(accentColour)), 100);
}

}  // namespace
}  // namespace rotorlab
