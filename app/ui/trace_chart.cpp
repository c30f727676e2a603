#include "app/ui/trace_chart.h"

#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>
#include <cmath>
#include <limits>

#include "app/scene/legend.h"
#include "app/ui/qt_text.h"
#include "app/ui/theme.h"

namespace rotorlab {
namespace {

QValueAxis* makeAxis(const std::string& title, const QFont& font) {
  auto* axis = new QValueAxis;
  axis->setTitleText(qt(title).toHtmlEscaped());
  axis->setTitleFont(font);
  axis->setLabelsFont(font);
  axis->setTitleBrush(toQt(textColour));
  axis->setLabelsColor(toQt(dimTextColour));
  axis->setGridLineColor(QColor(0x272d37));
  axis->setLinePenColor(QColor(0x4a5464));
  axis->setLabelFormat("%.8g");
  axis->setTruncateLabels(false);
  axis->setTickType(QValueAxis::TicksDynamic);
  axis->setTickInterval(1);
  return axis;
}

/// Sets the interval so that no intermediate state has a vast number of ticks.
void setRange(QValueAxis& axis, double from, double to, double interval) {
  if (axis.min() == from && axis.max() == to) return;
  axis.setTickInterval(std::max(interval, axis.tickInterval()));
  // Qt finds the first tick by walking from the anchor.
  axis.setRange(from, to);
  axis.setTickAnchor(std::floor(from / interval) * interval);
  axis.setTickInterval(interval);
}

/// The latest unbroken stretch of a column, without the points that a straight line would cover.
QList<QPointF> pointsOf(const Series& series, std::size_t column, double from, double tolerance) {
  QList<QPointF> points;
  double lowestSlope = 0;
  double highestSlope = 0;
  for (std::size_t row = 0; row < series.rowCount(); ++row) {
    const QPointF point(series.at(row, 0), series.at(row, column));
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

}  // namespace

TraceChart::TraceChart(const std::string& title, const std::string& timeTitle) {
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.9);
  time_ = makeAxis(timeTitle, small);
  values_ = makeAxis(title, small);
  setAccessibleName(qt(title));
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::NoFocus);
  setRenderHint(QPainter::Antialiasing);
  chart()->addAxis(time_, Qt::AlignBottom);
  chart()->addAxis(values_, Qt::AlignLeft);
  chart()->setBackgroundBrush(toQt(backgroundColour));
  chart()->setBackgroundRoundness(0);
  chart()->setMargins({4, 4, 10, 0});
  chart()->layout()->setContentsMargins(0, 0, 0, 0);
  chart()->legend()->setAlignment(Qt::AlignRight);
  chart()->legend()->setFont(small);
  chart()->legend()->setLabelColor(toQt(textColour));
  chart()->legend()->layout()->setContentsMargins(0, 0, 0, 0);
}

void TraceChart::addColumn(std::size_t index, const ColumnInfo& column) {
  auto* line = new QLineSeries;
  line->setName(qt(column.label).toHtmlEscaped());
  chart()->addSeries(line);
  line->setPen(QPen(toQt(paletteColour(column.colour)), 1.5, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
  line->attachAxis(time_);
  line->attachAxis(values_);
  lines_[index] = line;
  counts_ = column.counts;
  chart()->legend()->setVisible(lines_.size() > 1);
}

void TraceChart::plot(const Series& series, double from, double to) {
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -lowest;
  for (const auto& [column, line] : lines_) {
    const QList<QPointF> points = pointsOf(series, column, from, (values_->max() - values_->min()) / 400);
    for (const QPointF point : points) {
      lowest = std::min(lowest, point.y());
      highest = std::max(highest, point.y());
    }
    if (!points.isEmpty()) line->replace(points);
    line->setVisible(!points.isEmpty());
  }
  setRange(*time_, from, to, roundStepBelow((to - from) / (width() > 400 ? 4 : 2)));
  if (lowest <= highest) fitValues(lowest, highest);
}

void TraceChart::fitValues(double lowest, double highest) {
  if (counts_) {
    const double step = roundStepBelow(std::max(1.0, highest / 1.5));
    setRange(*values_, 0, std::max(2.0, std::ceil(highest * 1.1 / step) * step), step);
    return;
  }
  // A flat trace must not be magnified until its rounding shows.
  const double span = std::max({highest - lowest, std::abs(lowest) / 2, 1e-30});
  const double step = roundStepBelow(span / 1.6);
  const double grain = roundStepBelow(span / 8);
  const double bottom = std::floor(lowest / grain - 0.2) * grain;
  setRange(*values_, bottom, std::ceil((lowest + span) / grain + 0.2) * grain, step);
}

}  // namespace rotorlab
