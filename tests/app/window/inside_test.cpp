#include <QChartView>
#include <QCheckBox>

#include "app/render/common/legend.h"
#include "app/render/solid/solid_camera.h"
#include "tests/app/window/user.h"

namespace rotorlab {
namespace {

Event lastEventOf(User& user) {
  return user.controller().recording().get().events.back();
}

TEST(Pointer, ALevelIsDraggedAlongTheColourBar) {
  User user("t-tubule", "grid.h=0.2");
  user.press("play");
  for (int i = 0; i < 15; ++i) user.press("step");
  const Frame before = user.scene().frame();
  const SolidCamera camera(user.controller().current()->experiment.description().scene<GridOutput>().grid,
                           before.solid, user.controller().current()->view,
                           {user.scene().width(), user.scene().height()}, 1);
  const Box bar = colourBarBox(camera.frame(), 1);
  const auto onBar = [&](double share) {
    return QPointF(bar.middle().x, user.scene().height() - bar.low.y - share * bar.size().y);
  };
  user.dragPixels(onBar(0.6), onBar(0.75));
  EXPECT_NEAR(user.scene().frame().levels.at(2), 0.75, 0.005);
  EXPECT_EQ(user.scene().frame().isosurfaces.ends[1], before.isosurfaces.ends[1]);
  EXPECT_FALSE(std::ranges::equal(user.scene().frame().isosurfaces.corners->values(),
                                  before.isosurfaces.corners->values()));
}

TEST(Window, ASparkAProbeAndALineScanGoWhereThePointerIs) {
  User user("spark", "grid.h=0.2");
  user.press("play");
  user.click(user.scene().positionOf({0.4, 1, 2}));
  for (int i = 0; i < 2; ++i) user.press("step");
  EXPECT_GT(user.valueAt({0.4, 1, 2}), 1);
  user.press("probe");
  user.click(user.scene().positionOf({1.6, 1, 5}));
  EXPECT_EQ(user.scene().frame().overlay.markers.at(4).position.z, 5);
  user.press("scan");
  user.dragPixels(user.scene().positionOf({0.4, 1, 1}), user.scene().positionOf({0.4, 1, 3}));
  EXPECT_EQ(std::get<double>(lastEventOf(user).arguments.at("z").value), 1);
  EXPECT_EQ(std::get<double>(lastEventOf(user).arguments.at("z2").value), 3);

  user.press("step");
  const TemporaryFolder folder;
  user.pressAndChoose("data", folder / "scan");
  const Table scan = readCsv(folder / "scan/linescan_F_over_F0.csv");
  EXPECT_GT(scan.at("at_1_um").back(), 2 * scan.at("at_0_um").back());
}

TEST(Window, ASliceIsDraggedAndALampSetsTheIterationGoingAgain) {
  User user("lamp-in-fog", "grid.nx=16 grid.ny=16 grid.nz=17 view.speed=1000");
  User::waitUntil([&] { return user.controller().state().isOver; });
  const double converged = user.time();
  user.dragPixels(user.scene().positionOf({0, 0.9375, 0.5}), user.scene().positionOf({0, 0.9375, 0.25}));
  EXPECT_NEAR(user.controller().current()->view.sliceAt[2], 0.25, 0.01);

  const Point place{0.25, 0.125, 0.25};
  const float before = user.valueAt(place);
  user.click(user.scene().positionOf(place));
  User::waitUntil([&] { return user.time() > converged && user.controller().state().isOver; });
  user.settle();
  EXPECT_EQ(std::get<double>(lastEventOf(user).arguments.at("x").value), 0.25);
  EXPECT_GT(user.valueAt(place), 3 * before);
  EXPECT_GT(user.colourAt(user.scene().positionOf(place)).red(), 230);
  EXPECT_EQ(user.find<QChartView>("Convergence").chart()->series().size(), 3)
      << "Two runs and the tolerance.";
}

TEST(Window, TissueHasIsosurfacesToo) {
  User user("scroll-wave");
  user.press("play");
  user.choose("look", "Inside");
  user.find<QCheckBox>("slice-z").click();
  EXPECT_GT(user.scene().frame().isosurfaces.ends.at(1), 1000);
  EXPECT_EQ(std::get<std::string>(user.controller().recording().get().view.at("slices").value), "z");
}

}  // namespace
}  // namespace rotorlab
