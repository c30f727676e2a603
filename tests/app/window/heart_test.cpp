#include <QTest>
#include <QToolButton>

#include "app/window/charts/chart_panel.h"
#include "tests/app/window/user.h"

namespace rotorlab {
namespace {

void dragInWidget(QWidget& widget, QPoint from, QPoint to) {
  QTest::mousePress(&widget, Qt::LeftButton, {}, from);
  QMouseEvent move(QEvent::MouseMove, to, widget.mapToGlobal(to), Qt::NoButton, Qt::LeftButton, {});
  QCoreApplication::sendEvent(&widget, &move);
  QTest::mouseRelease(&widget, Qt::LeftButton, {}, to);
}

TEST(HeartWindow, ItsEcgMeasuresGoesBackAndHasElectrodesToDrag) {
  User user("heart", "ecg.map=on");
  User::waitUntil([&] { return user.time() > 350; });
  user.press("play");
  user.settle();
  auto& paper = user.find<QWidget>("12 leads");
  const double paused = user.time();
  const QImage plain = paper.grab().toImage();
  const QPoint early(paper.width() / 9, paper.height() / 4);
  dragInWidget(paper, early, early + QPoint(40, 0));
  user.settle();
  EXPECT_NE(paper.grab().toImage(), plain) << "The callipers show.";
  EXPECT_EQ(user.time(), paused);
  QTest::mouseClick(&paper, Qt::LeftButton, {}, early);
  User::waitUntil([&] { return user.time() < paused; });
  user.settle();
  EXPECT_THAT(user.time(), AllOf(testing::Gt(20), testing::Lt(340)));

  auto& map = user.find<QWidget>("Body surface");
  const auto plot = [&] { return user.find<ChartPanel>().board().record().plots[0].at(3); };
  const Raster raster = plot().raster.value_or(Raster());
  const PlotHandle leg = plot().handles.at(2);
  const double line = map.fontMetrics().height();
  const QRectF area = QRectF(map.rect()).adjusted(3.6 * line, 0.7 * line, -5.4 * line, -2.5 * line);
  const QPointF onLeg =
      area.bottomLeft() + QPointF((leg.x + 180) / 360 * area.width(),
                                  (raster.low.y - leg.y) / (raster.high.y - raster.low.y) * area.height());
  dragInWidget(map, onLeg.toPoint(), (onLeg + QPointF(area.width() / 8, -10)).toPoint());
  user.settle();
  EXPECT_EQ(user.controller().recording().get().events.back().action, "move-electrode");
  EXPECT_NEAR(plot().handles.at(2).x, leg.x + 45, 4);

  user.press("view-long-axis");
  EXPECT_EQ(user.controller().current()->view.cutAxis, View::obliqueCut);
  const Scenery& scenery = *user.scene().frame().solid->scenery;
  user.press("cut");
  user.click(user.scene().positionOf(
      std::ranges::find(scenery.labels, "Left bundle", &Scenery::Label::text)->places.at(2)));
  user.settle();
  EXPECT_THAT(user.scene().frame().glow, testing::Contains(wire_glow::cut));
}

}  // namespace
}  // namespace rotorlab
