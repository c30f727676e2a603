#include "app/charts/trace_chart.h"

#include <QLineSeries>
#include <QValueAxis>
#include <cmath>
#include <limits>

#include <algorithm>
#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "app/render/common/legend.h"

namespace rotorlab {
namespace {

/// The latest unbroken stretch of a column, without the points that a straight line would cover.
QList<QPointF> pointsOf(const Series& series, std::size_t column, double factor, double from,
                        double tolerance) {
  QList<QPointF> points;
  double lowestSlope = 0;
  double highestSlope = 0;
  for (std::size_t row = 0; row < series.rowCount(); ++row) {
    const QPointF point(series.at(row, 0), factor * series.at(row, column));
    if (point.x() < from || !std::isfinite(point.y())) {
      points.clear();
      continue;
    }
    const auto slope = [&](double offset) {
      const QPointF anchor = points[points.size() - 2];
      return (point.y() + offset - anchor.y()) / (point.x() - anchor.x());
    };
    if (points.size() >= 2 && slope(0) >= lowestSlope && slope(0) <= highestSlope) {
      points.back() = point;
    } else {
      points.append(point);
      lowestSlope = -std::numeric_limits<double>::infinity();
      highestSlope = -lowestSlope;
    }
    if (points.size() < 2) continue;
    lowestSlope = std::max(lowestSlope, slope(-tolerance));
    highestSlope = std::min(highestSlope, slope(tolerance));
  }
  return points;
}

QColor colourOf(const ChartNotes::Period& period) {
  return toQt(period.isFaint ? themedColour(cueColour).faded(0.35) : theme().dimText.faded(0.25));
}

}  // namespace

TraceChart::TraceChart(const ColumnInfo& first, const std::string& timeTitle)
    : Chart(first.chartTitle.empty() ? first.chart : first.chartTitle, timeTitle),
      counts_(first.counts),
      usualRange_(first.chartRange) {}

void TraceChart::addColumn(std::size_t side, std::size_t index, const ColumnInfo& column) {
  const bool isCopy = side == 1;
  lines_.push_back({side, index, column, addLine(isCopy ? "" : column.label, column.colour, isCopy)});
}

std::vector<Chart::Key> TraceChart::legend() const {
  std::vector<Key> keys = Chart::legend();
  if (std::ranges::count(lines_, 1, &Line::side) > 0)
    keys.push_back({"The copy", toQt(theme().text), Key::Swatch::Dashes});
  if (!notes_.marks.empty())
    keys.push_back({qt(notes_.marks[0].text), toQt(theme().text), Key::Swatch::Arrow});
  for (const ChartNotes::Period& period : notes_.periods) {
    if (std::ranges::count(keys, qt(period.label), &Key::text) == 0)
      keys.push_back({qt(period.label), colourOf(period), Key::Swatch::Block});
  }
  return keys;
}

void TraceChart::plot(const std::array<Series, 2>& sides, double from, double to,
                      const std::set<std::string>& aids) {
  for (const Line& line : lines_) {
    const bool isWanted = line.column.aid.empty() || aids.contains(line.column.aid);
    const QList<QPointF> points = isWanted
                                      ? pointsOf(sides.at(line.side), line.index, line.column.chartFactor,
                                                 from, (upAxis().max() - upAxis().min()) / 600)
                                      : QList<QPointF>();
    for (const QPointF point : points) {
      lowest_ = std::min(lowest_, point.y());
      highest_ = std::max(highest_, point.y());
    }
    if (!points.isEmpty()) line.series->replace(points);
    line.series->setVisible(!points.isEmpty());
    if (!points.isEmpty() || !holdsLegend_) showInLegend(*line.series, !points.isEmpty());
  }
  const double line = fontMetrics().height();
  setRange(acrossAxis(), from, to, roundStepBelow((to - from) / (width() > 24 * line ? 4 : 2.1)));
  if (lowest_ <= highest_ || usualRange_) fitValues();
  arrange();
}

void TraceChart::fitValues() {
  // A round step may be as little as 0.4 of what is asked for, and each label needs a line.
  const double ticks = std::clamp(height() / (4.5 * fontMetrics().height()) - 0.4, 1.5, 3.0);
  if (counts_) {
    const double step = roundStepBelow(std::max(1.0, highest_ / ticks));
    setRange(upAxis(), 0, std::max(2.0, std::ceil(highest_ * 1.1 / step) * step), step);
    return;
  }
  const auto [low, high] = usualRange_.value_or(std::pair(lowest_, highest_));
  const double lowest = std::min(low, lowest_);
  // A flat trace must not be magnified until its rounding shows.
  const double span = std::max({std::max(high, highest_) - lowest, std::abs(lowest) / 2, 1e-6});
  const double rounding = roundStepBelow(span / 8);
  const double margin = usualRange_ ? 0 : 0.2;
  setRange(upAxis(), std::floor(lowest / rounding - margin) * rounding,
           std::ceil((lowest + span) / rounding + margin) * rounding, roundStepBelow(span / ticks));
}

/// Each goes to the first side of its point at which it is free of the others and inside the plot.
void TraceChart::drawLabels(QPainter& painter) const {
  const QRectF plot = chart()->plotArea();
  const QFontMetricsF metrics(smallFont());
  std::vector<QRectF> taken;
  for (const ChartNotes::Label& label : notes_.labels) {
    const QPointF point = placeOf(label.time, label.value);
    QRectF box(QPointF(), metrics.size(0, qt(label.text)) + QSizeF(4, 0));
    const QPointF reach(box.width() / 2 + 4, box.height() / 2 + 3);
    for (const QPointF side : {QPointF(1, -1), {1, 1}, {-1, -1}, {-1, 1}, {1, -3}, {1, 3}}) {
      box.moveCenter(point + QPointF(side.x() * reach.x(), side.y() * reach.y()));
      if (!plot.contains(point) || !plot.contains(box) ||
          std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); }))
        continue;
      taken.push_back(box);
      painter.fillRect(box, toQt(theme().background.faded(0.7)));
      painter.setPen(toQt(theme().text));
      painter.setBrush(toQt(theme().text));
      painter.drawText(box, Qt::AlignCenter, qt(label.text));
      painter.drawEllipse(point, box.height() / 7, box.height() / 7);
      break;
    }
  }
}

void TraceChart::drawForeground(QPainter* painter, const QRectF& area) {
  Chart::drawForeground(painter, area);
  const QRectF plot = chart()->plotArea();
  const auto drawLevel = [&](double value, const QPen& pen) {
    const double height = placeOf(0, value).y();
    painter->setPen(pen);
    if (height > plot.top() && height < plot.bottom())
      painter->drawLine(QLineF(plot.left(), height, plot.right(), height));
    return height;
  };
  drawLevel(0, toQt(theme().dimText.faded(0.6)));
  for (const ChartNotes::Period& period : notes_.periods) {
    const QRectF band(placeOf(period.from, upAxis().max()), placeOf(period.to, upAxis().min()));
    if (band.intersects(plot)) painter->fillRect(band & plot, colourOf(period));
  }
  for (const ChartNotes::Level& level : notes_.levels) {
    const double height = drawLevel(level.value, QPen(toQt(theme().text), 1, Qt::DashLine));
    painter->drawText(QRectF(plot.topLeft(), QPointF(plot.right() - 3, height - 1)),
                      Qt::AlignRight | Qt::AlignBottom, qt(level.label));
  }
  const double arrow = 0.6 * fontMetrics().height();
  for (const ChartNotes::Label& mark : notes_.marks) {
    if (mark.time >= acrossAxis().min())
      drawArrow(*painter, placeOf(mark.time, upAxis().min()) - QPointF(0, arrow), arrow, toQt(theme().text));
  }
  drawLabels(*painter);
}

}  // namespace rotorlab
