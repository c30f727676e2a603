#include "app/charts/raster_chart.h"

#include <QMouseEvent>
#include <QPainter>
#include <utility>

#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "app/render/common/legend.h"

namespace rotorlab {
namespace {

void writeAt(QPainter& painter, QPointF anchor, Qt::Alignment alignment, const QString& text) {
  painter.drawText(QRectF(anchor, QSizeF(0, 0)), static_cast<int>(alignment) | Qt::TextDontClip, text);
}

void writeUpright(QPainter& painter, QPointF middle, const std::string& text) {
  painter.save();
  // A title that is longer than its axis must not lose its end, which has the unit.
  painter.translate(middle.x(),
                    std::max(middle.y(), painter.fontMetrics().horizontalAdvance(qt(text)) / 2.0));
  painter.rotate(-90);
  writeAt(painter, {}, Qt::AlignCenter, qt(text));
  painter.restore();
}

/// "5e6" for 5,000,000, since there is room for only five characters.
QString tickText(double value) {
  return QString::number(value, 'g', 5).replace("e+0", "e").replace("e+", "e").replace("e-0", "e-");
}

void labelTicks(QPainter& painter, const FieldInfo& range, QPointF from, QPointF to,
                Qt::Alignment alignment) {
  for (const double value : ticksOf(range, to.x() - from.x() > 0 && to.x() - from.x() < 150 ? 1.1 : 2.1))
    writeAt(painter, from + range.shareOf(value) * (to - from), alignment, tickText(value));
}

}  // namespace

RasterChart::RasterChart() {
  setMinimumSize(120, 90);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.9);
  setFont(small);
  setColours(colourMapNames()[0]);
}

void RasterChart::display(const Plot& plot) {
  plot_ = plot;
  setColours(mapName_);
  update();
}

void RasterChart::setColours(const std::string& mapName) {
  const std::string name = plot_.raster && !plot_.raster->colours.empty() ? plot_.raster->colours : mapName;
  if (std::exchange(mapName_, name) == name) return;
  colours_ = colourMap(name);
  update();
}

void RasterChart::setTimes(double from, double to) {
  if (plot_.raster && plot_.raster->followsTime && (times_.minimum != from || times_.maximum != to)) update();
  times_ = {.minimum = from, .maximum = to};
}

QImage RasterChart::imageOf(const Raster& raster) const {
  QImage image(raster.width, raster.height, QImage::Format_RGB32);
  auto value = raster.values.begin();
  for (int row = raster.height; row-- > 0;) {
    for (QRgb& pixel :
         std::span(reinterpret_cast<QRgb*>(image.scanLine(row)), static_cast<std::size_t>(raster.width))) {
      const double share = std::fmin(std::fmax(raster.info.shareOf(*value), 0), 1);
      const Colour colour =
          std::isnan(*value++) ? theme().background : colours_[static_cast<std::size_t>(share * 255)];
      pixel = qRgb(colour.red, colour.green, colour.blue);
    }
  }
  return image;
}

QRectF RasterChart::areaOf(const Raster& raster) const {
  const double line = fontMetrics().height();
  const QRectF area = QRectF(rect()).adjusted(3.6 * line, 0.7 * line, -5.4 * line, -2.5 * line);
  if (!raster.keepsShape) return area;
  const QSizeF size = QSizeF(raster.high.x - raster.low.x, raster.high.y - raster.low.y)
                          .scaled(area.size(), Qt::KeepAspectRatio);
  return {area.center() - QPointF(size.width(), size.height()) / 2, size};
}

QPointF RasterChart::pointOf(const PlotHandle& handle, const Raster& raster) const {
  const QRectF area = areaOf(raster);
  return area.bottomLeft() +
         QPointF((handle.x - raster.low.x) / (raster.high.x - raster.low.x) * area.width(),
                 (raster.low.y - handle.y) / (raster.high.y - raster.low.y) * area.height());
}

void RasterChart::drawHandles(QPainter& painter, const Raster& raster) const {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(toQt(inkColour));
  painter.setBrush(Qt::white);
  QFont small = font();
  small.setPointSizeF(0.8 * small.pointSizeF());
  painter.setFont(small);
  bool isAbove = false;  // Neighbours take turns, since they lie close.
  for (const PlotHandle& handle : plot_.handles) {
    const QPointF point = pointOf(dragged_ && dragged_->name == handle.name ? *dragged_ : handle, raster);
    painter.drawEllipse(point, 3.5, 3.5);
    isAbove = !isAbove;
    QRectF box(QPointF(), QFontMetricsF(small).size(0, qt(handle.name)));
    box.moveCenter(point + QPointF(0, (isAbove ? -1 : 1) * (4 + box.height() / 2)));
    painter.fillRect(box, QColor(255, 255, 255, 150));
    painter.drawText(box, Qt::AlignCenter, qt(handle.name));
  }
  painter.restore();
}

void RasterChart::mousePressEvent(QMouseEvent* event) {
  if (!plot_.raster || !onDrop || event->button() != Qt::LeftButton) return;
  double nearest = 12;
  for (const PlotHandle& handle : plot_.handles) {
    const double distance = QLineF(pointOf(handle, *plot_.raster), event->position()).length();
    if (distance < nearest) dragged_ = handle;
    nearest = std::min(nearest, distance);
  }
  hasMoved_ = false;
}

void RasterChart::mouseMoveEvent(QMouseEvent* event) {
  if (!dragged_ || !plot_.raster) return;
  const Raster& raster = *plot_.raster;
  const QRectF area = areaOf(raster);
  const QPointF offset = event->position() - area.bottomLeft();
  dragged_->x =
      std::trunc(std::lerp(raster.low.x, raster.high.x, std::clamp(offset.x() / area.width(), 0.0, 1.0)));
  dragged_->y =
      std::trunc(std::lerp(raster.low.y, raster.high.y, std::clamp(-offset.y() / area.height(), 0.0, 1.0)));
  hasMoved_ = true;
  update();
}

void RasterChart::mouseReleaseEvent(QMouseEvent* /*event*/) {
  const std::optional<PlotHandle> dropped = std::exchange(dragged_, std::nullopt);
  if (!dropped || !hasMoved_) return;
  // It stays where it was dropped until the run reports.
  std::ranges::replace(plot_.handles, dropped->name, *dropped, &PlotHandle::name);
  onDrop(*dropped);
}

void RasterChart::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), toQt(theme().background));
  if (!plot_.raster) return;
  const Raster& raster = *plot_.raster;
  const double line = fontMetrics().height();
  const QRectF area = areaOf(raster);
  const QRectF bar(area.right() + 0.9 * line, area.top(), 0.6 * line, area.height());
  Raster ramp{.width = 1, .height = 64};
  for (int i = 0; i < ramp.height; ++i) ramp.values.push_back(static_cast<float>(i) / 63);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  const FieldInfo across =
      raster.followsTime ? times_ : FieldInfo{.minimum = raster.low.x, .maximum = raster.high.x};
  const auto leftOf = [&](double x) { return area.left() + area.width() * across.shareOf(x); };
  painter.setClipRect(area);
  painter.drawImage(
      QRectF(QPointF(leftOf(raster.low.x), area.top()), QPointF(leftOf(raster.high.x), area.bottom())),
      imageOf(raster));
  painter.setClipping(false);
  painter.drawImage(bar, imageOf(ramp));
  painter.setPen(toQt(theme().dimText.faded(0.4)));
  painter.drawRect(area);
  drawHandles(painter, raster);

  painter.setPen(toQt(theme().dimText));
  const QPointF aside(4, 0);
  const QPointF under(0, 2);
  labelTicks(painter, across, area.bottomLeft() + under, area.bottomRight() + under,
             Qt::AlignHCenter | Qt::AlignTop);
  labelTicks(painter, {.minimum = raster.low.y, .maximum = raster.high.y}, area.bottomLeft() - aside,
             area.topLeft() - aside, Qt::AlignRight | Qt::AlignVCenter);
  labelTicks(painter, raster.info, bar.bottomRight() + aside, bar.topRight() + aside,
             Qt::AlignLeft | Qt::AlignVCenter);
  painter.setPen(toQt(theme().text));
  writeAt(painter, {area.center().x(), area.bottom() + 1.75 * line}, Qt::AlignCenter, qt(plot_.x.title));
  writeUpright(painter, {area.left() - 2.6 * line, height() / 2.0 - 0.5 * line}, plot_.y.title);
  writeUpright(painter, {bar.right() + 3.2 * line, bar.center().y()},
               raster.info.label + (raster.info.unit.empty() ? "" : " (" + raster.info.unit + ")"));
}

}  // namespace rotorlab
