#include "app/charts/curve_chart.h"

#include <QLineSeries>
#include <QValueAxis>
#include <cmath>
#include <glm/common.hpp>

#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "app/render/common/legend.h"

namespace rotorlab {

namespace {

/// "100" and "0.01", but "10⁻⁵".
QString powerOfTen(int exponent) {
  if (exponent >= -3 && exponent <= 4) return QString::number(std::pow(10.0, exponent));
  QString text = exponent < 0 ? "10⁻" : "10";
  for (const QChar digit : QString::number(std::abs(exponent)))
    text += QString("⁰¹²³⁴⁵⁶⁷⁸⁹")[digit.digitValue()];
  return text;
}

const std::string& shownLabelOf(const Curve& curve) {
  return curve.shownLabel.empty() ? curve.label : curve.shownLabel;
}

double onAxis(const Axis& axis, double value) {
  return axis.isLogarithmic ? std::log10(value) : value;
}

QPolygonF bandOf(const Plot& plot, const Curve& curve) {
  QPolygonF outline;
  for (std::size_t i = 0; i < curve.spread.size(); ++i) {
    const double across = onAxis(plot.x, curve.x[i]);
    const double top = onAxis(plot.y, curve.y[i] + curve.spread[i]);
    if (!std::isfinite(across + top)) continue;
    outline.append({across, top});
    outline.prepend({across, std::fmax(onAxis(plot.y, curve.y[i] - curve.spread[i]), -HUGE_VAL)});
  }
  return outline;
}

}  // namespace

void CurveChart::drawForeground(QPainter* painter, const QRectF& area) {
  painter->setPen(Qt::NoPen);
  for (std::size_t line = 0; line < bands_.size(); ++line) {
    QPolygonF outline = bands_[line];
    for (QPointF& corner : outline) corner = placeOf(corner.x(), std::max(corner.y(), upAxis().min()));
    QColor colour = lines_[line]->color();
    colour.setAlphaF(0.2F);
    painter->setBrush(colour);
    painter->drawPolygon(outline);
  }
  painter->setBrush(Qt::NoBrush);
  Chart::drawForeground(painter, area);
  painter->setPen(toQt(theme().dimText));
  for (const QValueAxis* axis : {&acrossAxis(), &upAxis()}) {
    if (!axis->property("hasOwnLabels").toBool()) continue;
    const bool isUp = axis == &upAxis();
    const auto step = static_cast<int>(axis->tickInterval());
    for (int power = step * static_cast<int>(std::ceil(axis->min() / step)); power <= axis->max();
         power += step) {
      const QPointF place = isUp ? placeOf(acrossAxis().min(), power) - QPointF(8, 0)
                                 : placeOf(power, upAxis().min()) + QPointF(0, 7);
      const Qt::Alignment alignment =
          isUp ? Qt::AlignRight | Qt::AlignVCenter : Qt::AlignHCenter | Qt::AlignTop;
      painter->drawText(QRectF(place, QSizeF(0, 0)), static_cast<int>(alignment) | Qt::TextDontClip,
                        powerOfTen(power));
    }
  }
}

void CurveChart::display(const Plot& plot) {
  std::vector<std::pair<std::string, int>> looks;
  looks.reserve(plot.curves.size());
  for (const Curve& curve : plot.curves) looks.emplace_back(shownLabelOf(curve), curve.colour);
  if (looks != looks_) {
    looks_ = looks;
    chart()->removeAllSeries();
    lines_.clear();
    for (const Curve& curve : plot.curves)
      showInLegend(*lines_.emplace_back(addLine(shownLabelOf(curve), curve.colour, curve.isDashed)), true);
  }
  glm::dvec2 low(HUGE_VAL);
  glm::dvec2 high(-HUGE_VAL);
  bands_.clear();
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
    // A band is cut off below the lowest line, so that it never takes a count's axis below zero.
    for (const QPointF corner : bands_.emplace_back(bandOf(plot, curve)))
      high.y = std::max(high.y, corner.y());
    lines_[line]->replace(points);
    lines_[line]->setPointsVisible(points.size() == 1 || curve.marksPoints);
  }
  if (plot.y.includesZero) low.y = std::min(low.y, 0.0);
  if (holdsAxes_) {
    low = lowest_ = glm::min(lowest_, low);
    high = highest_ = glm::max(highest_, high);
  }
  if (low.x > high.x) low = high = glm::dvec2(0);
  fit(acrossAxis(), plot.x, low.x, high.x);
  const double margin = plot.y.isLogarithmic ? 0 : 0.05 * (high.y - low.y);
  fit(upAxis(), plot.y, low.y - margin, high.y + margin);
  setHeading(plot.y.shownTitle.empty() ? plot.y.title : plot.y.shownTitle);
  if (const QString title = qt(plot.x.title).toHtmlEscaped(); title != acrossAxis().titleText())
    acrossAxis().setTitleText(title);
  arrange();
}

// A logarithmic axis is drawn as a linear axis of exponents, so that its number of ticks can be limited.
void CurveChart::fit(QValueAxis& axis, const Axis& meaning, double lowest, double highest) {
  // Qt cannot write powers of ten, so its labels only keep the room for those of drawForeground().
  axis.setProperty("hasOwnLabels", meaning.isLogarithmic);
  axis.setLabelsColor(meaning.isLogarithmic ? Qt::transparent : toQt(theme().dimText));
  axis.setLabelFormat("%.4g");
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
