#include "app/charts/chart.h"

#include <QGraphicsLayout>
#include <QLegendMarker>
#include <QLineSeries>
#include <QValueAxis>
#include <cmath>

#include "app/qt/qt_text.h"
#include "app/qt/theme.h"

namespace rotorlab {
namespace {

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

Chart::Chart(const std::string& upTitle, const std::string& acrossTitle) {
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.9);
  across_ = makeAxis(acrossTitle, small);
  up_ = makeAxis(upTitle, small);
  setAccessibleName(qt(upTitle));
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
  chart()->legend()->setAlignment(Qt::AlignRight);
  chart()->legend()->setFont(small);

  chart()->legend()->layout()->setContentsMargins(0, 0, 0, 0);
  takeTheme();
}

void Chart::takeTheme() {
  for (QValueAxis* axis : {across_, up_}) {
    axis->setTitleBrush(toQt(theme().text));
    axis->setLabelsColor(toQt(theme().dimText));
    axis->setGridLineColor(toQt(theme().raised));
    axis->setLinePenColor(toQt(theme().rule));
  }
  chart()->setBackgroundBrush(toQt(theme().background));
  setBackgroundBrush(toQt(theme().background));
  chart()->legend()->setLabelColor(toQt(theme().text));
  for (QAbstractSeries* line : chart()->series())
    qobject_cast<QLineSeries*>(line)->setColor(toQt(themedColour(line->property("colour").toInt())));
}

void Chart::changeEvent(QEvent* event) {
  QChartView::changeEvent(event);
  if (event->type() == QEvent::PaletteChange && up_ != nullptr) takeTheme();
  if (event->type() != QEvent::FontChange || up_ == nullptr) return;
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.9);
  for (QValueAxis* axis : {across_, up_}) {
    axis->setTitleFont(small);
    axis->setLabelsFont(small);
  }
  chart()->legend()->setFont(small);
}

QLineSeries* Chart::addLine(const std::string& label, int colour, bool isDashed) {
  auto* line = new QLineSeries;
  line->setName(qt(label).toHtmlEscaped());
  line->setProperty("colour", colour);
  chart()->addSeries(line);
  line->setPen(QPen(toQt(themedColour(colour)), 1.5, isDashed ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap,
                    Qt::BevelJoin));
  line->attachAxis(across_);
  line->attachAxis(up_);
  QLegendMarker* marker = chart()->legend()->markers(line).first();
  marker->setVisible(!label.empty());
  return line;
}

/// Sets an axis's range and tick interval in an order that never makes Qt lay out a vast number of ticks.
void Chart::setRange(QValueAxis& axis, double from, double to, double interval) {
  if (axis.min() == from && axis.max() == to) return;
  axis.setTickInterval(std::max(interval, axis.tickInterval()));
  // Qt finds the first tick by walking from the anchor.
  axis.setRange(from, to);
  axis.setTickAnchor(std::floor(from / interval) * interval);
  axis.setTickInterval(interval);
}

}  // namespace rotorlab
