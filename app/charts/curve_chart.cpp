#include "app/charts/curve_chart.h"

#include <QLineSeries>
#include <QValueAxis>
#include <cmath>
#include <glm/common.hpp>

#include "app/qt/qt_text.h"
#include "app/render/common/legend.h"

namespace rotorlab {

void CurveChart::display(const Plot& plot) {
  std::vector<std::pair<std::string, int>> looks;
  looks.reserve(plot.curves.size());
  for (const Curve& curve : plot.curves) looks.emplace_back(curve.label, curve.colour);
  if (looks != looks_) {
    looks_ = looks;
    chart()->removeAllSeries();
    lines_.clear();
    for (const Curve& curve : plot.curves)
      lines_.push_back(addLine(curve.label, curve.colour, curve.isDashed));
  }
  const auto onAxis = [](const Axis& axis, double value) {
    return axis.isLogarithmic ? std::log10(value) : value;
  };
  glm::dvec2 low(HUGE_VAL);
  glm::dvec2 high(-HUGE_VAL);
  for (std::size_t line = 0; line < lines_.size(); ++line) {
    const Curve& curve = plot.curves[line];
    QList<QPointF> points;
    for (std::size_t i = 0; i < curve.x.size(); ++i) {
      const glm::dvec2 point(onAxis(plot.x, curve.x[i]), onAxis(plot.y, curve.y[i]));
      if (!std::isfinite(point.x + point.y)) continue;
      points.append({point.x, point.y});
      low = glm::min(low, point);
      high = glm::max(high, point);
    }
    lines_[line]->replace(points);
    lines_[line]->setPointsVisible(points.size() == 1);
  }
  if (low.x > high.x) low = high = glm::dvec2(0);
  fit(acrossAxis(), plot.x, low.x, high.x);
  const double margin = plot.y.isLogarithmic ? 0 : 0.05 * (high.y - low.y);
  fit(upAxis(), plot.y, low.y - margin, high.y + margin);
  setAccessibleName(qt(plot.y.title));
}

// A logarithmic axis is drawn as a linear axis of exponents, so that its number of ticks can be limited.
void CurveChart::fit(QValueAxis& axis, const Axis& meaning, double lowest, double highest) {
  if (const QString title = qt(meaning.title).toHtmlEscaped(); title != axis.titleText())
    axis.setTitleText(title);
  axis.setLabelFormat(meaning.isLogarithmic ? "1e%.0f" : "%.4g");
  if (meaning.isLogarithmic) {
    lowest = std::min(lowest, std::floor(lowest + 0.2));
    highest = std::max(highest + 0.02 * (highest - lowest), std::ceil(lowest) + 1);
    setRange(axis, lowest, highest, std::ceil((highest - lowest) / 3.5));
    return;
  }
  const double span = std::max(highest - lowest, meaning.isWhole ? 4 : 1e-3 * std::abs(lowest));
  highest = lowest + (span > 0 ? span : 1);
  setRange(axis, lowest, highest, roundStepBelow((highest - lowest) / 2));
}

}  // namespace rotorlab
