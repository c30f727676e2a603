#include "app/charts/trace_chart.h"

#include <QLineSeries>
#include <QValueAxis>
#include <cmath>
#include <limits>

#include <QLegendMarker>
#include "app/render/common/legend.h"

namespace rotorlab {
namespace {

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

TraceChart::TraceChart(const std::string& title, const std::string& timeTitle) : Chart(title, timeTitle) {}

void TraceChart::addColumn(std::size_t index, const ColumnInfo& column) {
  lines_[{0, index}] = addLine(column.label, column.colour, false);
  counts_ = column.counts;
  chart()->legend()->setVisible(lines_.size() > 1);
}

void TraceChart::addColumnOfCopy(std::size_t index, const ColumnInfo& column) {
  lines_[{1, index}] = addLine("", column.colour == 0 ? accentColour : column.colour, true);
}

void TraceChart::plot(const std::array<Series, 2>& sides, double from, double to) {
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -lowest;
  for (const auto& [source, line] : lines_) {
    const QList<QPointF> points =
        pointsOf(sides[source.first], source.second, from, (upAxis().max() - upAxis().min()) / 400);
    for (const QPointF point : points) {
      lowest = std::min(lowest, point.y());
      highest = std::max(highest, point.y());
    }
    if (!points.isEmpty()) line->replace(points);
    line->setVisible(!points.isEmpty());
    if (source.first == 1) chart()->legend()->markers(line).first()->setVisible(false);
  }
  setRange(acrossAxis(), from, to, roundStepBelow((to - from) / (width() > 400 ? 4 : 2.1)));
  if (lowest <= highest) fitValues(lowest, highest);
}

void TraceChart::fitValues(double lowest, double highest) {
  if (counts_) {
    const double step = roundStepBelow(std::max(1.0, highest / 1.5));
    setRange(upAxis(), 0, std::max(2.0, std::ceil(highest * 1.1 / step) * step), step);
    return;
  }
  // A flat trace must not be magnified until its rounding shows.
  const double span = std::max({highest - lowest, std::abs(lowest) / 2, 1e-6});
  const double step = roundStepBelow(span / 1.6);
  const double rounding = roundStepBelow(span / 8);
  const double bottom = std::floor(lowest / rounding - 0.2) * rounding;
  setRange(upAxis(), bottom, std::ceil((lowest + span) / rounding + 0.2) * rounding, step);
}

}  // namespace rotorlab
