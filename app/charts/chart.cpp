#include "app/charts/chart.h"

#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>
#include <cmath>

#include "app/qt/qt_text.h"
#include "app/qt/theme.h"

namespace rotorlab {
namespace {

constexpr QPointF headingCorner(8, 4);
constexpr double swatchWidth = 1.3;  // In lines of text, with the gap after it.

QValueAxis* makeAxis(const std::string& title, const QFont& font) {
  auto* axis = new QValueAxis;
  axis->setTitleText(qt(title).toHtmlEscaped());
  axis->setTitleFont(font);
  axis->setLabelsFont(font);
  axis->setLabelFormat("%.8g");
  axis->setTruncateLabels(false);
  axis->setTickType(QValueAxis::TicksDynamic);
  axis->setTickInterval(1);
  return axis;
}

}  // namespace

Chart::Chart(const std::string& upTitle, const std::string& acrossTitle)
    : across_(makeAxis(acrossTitle, smallFont())), up_(makeAxis("", smallFont())) {
  setHeading(upTitle);
  setFrameShape(QFrame::NoFrame);
  setMinimumSize(120, 90);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  setFocusPolicy(Qt::NoFocus);
  setRenderHint(QPainter::Antialiasing);
  chart()->addAxis(across_, Qt::AlignBottom);
  chart()->addAxis(up_, Qt::AlignLeft);

  chart()->setBackgroundRoundness(0);
  chart()->setMargins({4, 4, 10, 0});
  chart()->layout()->setContentsMargins(0, 0, 0, 0);
  chart()->legend()->hide();
  takeTheme();
}

void Chart::takeTheme() {
  for (QValueAxis* axis : {across_, up_}) {
    axis->setTitleBrush(toQt(theme().text));
    axis->setLabelsColor(axis->property("hasOwnLabels").toBool() ? Qt::transparent : toQt(theme().dimText));
    axis->setGridLineColor(toQt(theme().raised));
    axis->setLinePenColor(toQt(theme().rule));
  }
  chart()->setBackgroundBrush(toQt(theme().background));
  setBackgroundBrush(toQt(theme().background));
  for (QAbstractSeries* line : chart()->series())
    qobject_cast<QLineSeries*>(line)->setColor(toQt(themedColour(line->property("colour").toInt())));
}

void Chart::changeEvent(QEvent* event) {
  QChartView::changeEvent(event);
  if (event->type() == QEvent::PaletteChange && up_ != nullptr) takeTheme();
  if (event->type() != QEvent::FontChange || up_ == nullptr) return;
  for (QValueAxis* axis : {across_, up_}) {
    axis->setTitleFont(smallFont());
    axis->setLabelsFont(smallFont());
  }
}

void Chart::resizeEvent(QResizeEvent* event) {
  QChartView::resizeEvent(event);
  arrange();
}

QFont Chart::smallFont() const {
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.9);
  return small;
}

void Chart::setHeading(const std::string& title) {
  heading_ = qt(title);
  setAccessibleDescription(heading_);
}

void Chart::setCurveWidth(double width) {
  if (std::exchange(curveWidth_, width) == width) return;
  for (QAbstractSeries* series : chart()->series()) {
    auto* line = qobject_cast<QLineSeries*>(series);
    QPen pen = line->pen();
    pen.setWidthF(width);
    line->setPen(pen);
  }
}

void Chart::setSharesAxis(bool shares) {
  across_->setLabelsVisible(!shares);
  across_->setTitleVisible(!shares);
}

QLineSeries* Chart::addLine(const std::string& label, int colour, bool isDashed) {
  auto* line = new QLineSeries;
  line->setName(qt(label));
  line->setProperty("colour", colour);
  chart()->addSeries(line);
  line->setPen(QPen(toQt(themedColour(colour)), curveWidth_, isDashed ? Qt::DashLine : Qt::SolidLine,
                    Qt::FlatCap, Qt::BevelJoin));
  line->attachAxis(across_);
  line->attachAxis(up_);
  return line;
}

void Chart::showInLegend(QLineSeries& line, bool isShown) {
  line.setProperty("isInLegend", isShown);
}

std::vector<Chart::Key> Chart::legend() const {
  std::vector<Key> keys;
  for (QAbstractSeries* series : chart()->series()) {
    const auto* line = qobject_cast<QLineSeries*>(series);
    if (line->property("isInLegend").toBool() && !line->name().isEmpty() && line->name() != heading_)
      keys.push_back({line->name(), line->color(),
                      line->pen().style() == Qt::SolidLine ? Key::Swatch::Line : Key::Swatch::Dashes});
  }
  return keys;
}

std::vector<QPointF> Chart::placesOf(const std::vector<Key>& keys) const {
  const QFontMetricsF metrics(smallFont());
  const double line = metrics.height();
  std::vector<QPointF> places;
  QPointF next(headingCorner.x() + metrics.horizontalAdvance(heading_) + line, headingCorner.y());
  for (const Key& key : keys) {
    const double room = swatchWidth * line + metrics.horizontalAdvance(key.text);
    if (next.x() + room > width() - 4) next = {headingCorner.x(), next.y() + line};
    places.push_back(next);
    next.rx() += room + 0.7 * line;
  }
  return places;
}

void Chart::arrange() {
  const QFontMetricsF metrics(smallFont());
  const std::vector<QPointF> places = placesOf(legend());
  QMargins margins = chart()->margins();
  margins.setTop(
      static_cast<int>((places.empty() ? headingCorner.y() : places.back().y()) + metrics.height()));
  chart()->setMargins(margins);
  chart()->layout()->activate();
  // Qt gives the labels as much room as they need, and the margins make up the rest.
  const QRectF plot = chart()->plotArea();
  const double left = metrics.horizontalAdvance("-0.005") + 10;
  const double right = metrics.horizontalAdvance("000") + 2;
  margins.setLeft(std::clamp(margins.left() + static_cast<int>(std::lround(left - plot.left())), 0,
                             static_cast<int>(left)));
  margins.setRight(std::clamp(margins.right() + static_cast<int>(std::lround(right - width() + plot.right())),
                              0, static_cast<int>(right)));
  chart()->setMargins(margins);
  chart()->layout()->activate();
  viewport()->update();
}

QPointF Chart::placeOf(double across, double up) const {
  const QRectF plot = chart()->plotArea();
  return {std::lerp(plot.left(), plot.right(), (across - across_->min()) / (across_->max() - across_->min())),
          std::lerp(plot.bottom(), plot.top(), (up - up_->min()) / (up_->max() - up_->min()))};
}

void Chart::drawArrow(QPainter& painter, QPointF tip, double size, const QColor& colour) {
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawPolygon(QPolygonF({tip, tip + QPointF(size / 2, size), tip + QPointF(-size / 2, size)}));
}

void Chart::drawForeground(QPainter* painter, const QRectF& /*area*/) {
  painter->setFont(smallFont());
  const QFontMetricsF metrics(smallFont());
  const double line = metrics.height();
  painter->setPen(toQt(theme().text));
  painter->drawText(headingCorner + QPointF(0, metrics.ascent()), heading_);
  const std::vector<Key> keys = legend();
  const std::vector<QPointF> places = placesOf(keys);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const QRectF swatch(places[i] + QPointF(0, 0.2 * line), QSizeF((swatchWidth - 0.3) * line, 0.6 * line));
    if (keys[i].swatch == Key::Swatch::Block) {
      painter->fillRect(swatch, keys[i].colour);
    } else if (keys[i].swatch == Key::Swatch::Arrow) {
      drawArrow(*painter, {swatch.center().x(), swatch.top()}, swatch.height(), keys[i].colour);
    } else {
      QPen pen(keys[i].colour, 0.17 * line, Qt::SolidLine, Qt::FlatCap);
      if (keys[i].swatch == Key::Swatch::Dashes) pen.setDashPattern({2.2, 1.4});
      painter->setPen(pen);
      painter->drawLine(QLineF(swatch.left(), swatch.center().y(), swatch.right(), swatch.center().y()));
    }
    painter->setPen(toQt(theme().text));
    painter->drawText(places[i] + QPointF(swatchWidth * line, metrics.ascent()), keys[i].text);
  }
}

/// Sets an axis's range and tick interval in an order that never makes Qt lay out a vast number of ticks.
void Chart::setRange(QValueAxis& axis, double from, double to, double interval) {
  if (axis.min() == from && axis.max() == to && axis.tickInterval() == interval) return;
  axis.setTickInterval(std::max(interval, axis.tickInterval()));
  // Qt finds the first tick by walking from the anchor.
  axis.setRange(from, to);
  axis.setTickAnchor(std::floor(from / interval) * interval);
  axis.setTickInterval(interval);
}

}  // namespace rotorlab
