#include "app/charts/ecg_paper.h"

#include <fmt/core.h>
#include <QMouseEvent>
#include <QPainter>
#include <algorithm>

#include "app/qt/qt_text.h"
#include "app/qt/theme.h"

namespace rotorlab {
namespace {

constexpr std::size_t leadCount = 12;
constexpr std::size_t rhythmLead = 1;
constexpr std::size_t firstChestLead = 6;
constexpr double millisecondsAMillimetre = 40;
constexpr double millimetresAMillivolt = 10;
constexpr double calibrationWidth = 8;  // In mm.
constexpr QColor paperColour(255, 246, 243);
constexpr QColor traceColour(22, 22, 28);
constexpr QColor toolColour(20, 90, 200);

/// A recorder cannot see a steady voltage, so the level at which a lead spends most of its time is drawn as
/// 0.
double baselineOf(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// Shrinks the painter's font until the text fits the width.
void fitFont(QPainter& painter, const QString& text, double width) {
  QFont font = painter.font();
  const double excess = QFontMetricsF(font).horizontalAdvance(text) / width;
  if (excess > 1) font.setPointSizeF(std::max(1.0, font.pointSizeF() / excess / 1.03));
  painter.setFont(font);
}

}  // namespace

EcgPaper::EcgPaper() {
  setMinimumSize(160, 120);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  setCursor(Qt::CrossCursor);
}

bool EcgPaper::continuesTo(const Plot& plot) const {
  if (plot.curves.size() != plot_.curves.size() || plot.curves.empty() || plot_.curves[0].x.empty())
    return false;
  return std::ranges::equal(plot.curves, plot_.curves, [](const Curve& fresh, const Curve& kept) {
    if (fresh.x.size() < 2) return false;
    const auto same = std::ranges::lower_bound(kept.x, fresh.x.back());
    return same != kept.x.end() && kept.y[static_cast<std::size_t>(same - kept.x.begin())] == fresh.y.back();
  });
}

void EcgPaper::display(Plot plot) {
  now_ = plot.curves.empty() || plot.curves[0].x.empty() ? 0 : plot.curves[0].x.back();
  // A movie must not show what is still to come.
  if (holdsGain_ || !continuesTo(plot)) {
    plot_ = std::move(plot);
    baselines_.clear();
    for (const Curve& curve : plot_.curves) baselines_.push_back(baselineOf(curve.y));
    // As a recorder does, it halves the chest leads when they would run through one another.
    const auto isTooTall = [](const Curve& curve) {
      return !curve.y.empty() && std::ranges::max(curve.y) - std::ranges::min(curve.y) > 3.5;
    };
    halvesChest_ = (holdsGain_ && halvesChest_) || (plot_.curves.size() >= leadCount &&
                                                    std::any_of(plot_.curves.begin() + firstChestLead,
                                                                plot_.curves.begin() + leadCount, isTooTall));
  }
  update();
}

QPointF EcgPaper::Sheet::pointOf(const Strip& strip, QPointF timeAndVoltage) const {
  return {strip.box.left() + (timeAndVoltage.x() - strip.from) / millisecondsAMillimetre * millimetre,
          strip.zero - timeAndVoltage.y() * strip.gain * millimetresAMillivolt * millimetre};
}

double EcgPaper::Sheet::timeAt(const Strip& strip, QPointF point) const {
  return strip.from + (point.x() - strip.box.left()) / millimetre * millisecondsAMillimetre;
}

EcgPaper::Sheet EcgPaper::sheet() const {
  constexpr double rowHeight = 25;  // In mm, as are the next two.
  constexpr double narrowestColumn = 35;
  constexpr double widest = 250;
  const double line = fontMetrics().height();
  Sheet sheet{QRectF(rect()).adjusted(0, 1.6 * line, 0, -1.2 * line)};
  const std::size_t columns = sheet.paper.width() > 1.3 * sheet.paper.height() ? 4 : 2;
  const std::size_t rows = leadCount / columns;
  const auto across = static_cast<double>(columns);
  const double pitch = sheet.paper.height() / static_cast<double>(rows + 1);
  sheet.millimetre =
      std::min(pitch / rowHeight, sheet.paper.width() / (calibrationWidth + across * narrowestColumn));
  const double left = calibrationWidth * sheet.millimetre;
  const double whole = std::min(sheet.paper.width() - left, widest * sheet.millimetre);
  const double newest = plot_.curves.empty() || plot_.curves[0].x.empty() ? 0 : plot_.curves[0].x.back();
  const auto add = [&](std::size_t lead, double x, double width, std::size_t row) {
    const QRectF box(left + x, sheet.paper.top() + static_cast<double>(row) * pitch, width, pitch);
    const double span = width / sheet.millimetre * millisecondsAMillimetre;
    const double end = now_ < newest - span ? now_ + span / 2 : newest;
    sheet.strips.push_back({lead, box, box.top() + 0.55 * pitch, std::max(0.0, end - span),
                            halvesChest_ && lead >= firstChestLead ? 0.5 : 1});
  };
  for (std::size_t lead = 0; lead < leadCount; ++lead) {
    const std::size_t column = lead / rows;
    add(lead, static_cast<double>(column) * whole / across, whole / across - 3 * sheet.millimetre,
        lead % rows);
  }
  add(rhythmLead, 0, whole - 3 * sheet.millimetre, rows);
  return sheet;
}

void EcgPaper::drawRuling(QPainter& painter, const Sheet& sheet) const {
  const QRectF& paper = sheet.paper;
  painter.fillRect(paper, paperColour);
  for (const int step : {1, 5}) {
    const double gap = step * sheet.millimetre;
    if (gap * devicePixelRatioF() < 2.5) continue;
    // Thin boxes are much quicker to draw than smooth lines.
    const QColor colour = step == 1 ? QColor(250, 222, 219) : QColor(238, 165, 163);
    const double thickness = step == 1 ? 0.6 : 0.9;
    for (int i = 0; i * gap < paper.width(); ++i)
      painter.fillRect(QRectF(paper.left() + i * gap, paper.top(), thickness, paper.height()), colour);
    for (int i = 0; i * gap < paper.height(); ++i)
      painter.fillRect(QRectF(paper.left(), paper.top() + i * gap, paper.width(), thickness), colour);
  }
}

void EcgPaper::drawStrip(QPainter& painter, const Sheet& sheet, const Strip& strip) const {
  const double until = sheet.timeAt(strip, strip.box.topRight());
  const double thickness = std::min(std::max(0.35 * sheet.millimetre, fontMetrics().height() / 14.0), 3.0);
  const QColor copyColour(0, 130, 175);
  for (std::size_t index = strip.lead; index < plot_.curves.size(); index += leadCount) {
    const Curve& curve = plot_.curves[index];
    QPolygonF points;
    for (auto i = static_cast<std::size_t>(std::ranges::lower_bound(curve.x, strip.from) - curve.x.begin());
         i < curve.x.size() && curve.x[i] <= until; ++i) {
      const QPointF point = sheet.pointOf(strip, {curve.x[i], curve.y[i] - baselines_[index]});
      // Many samples fall on one pixel. Of those, the last is kept unless the trace turns there.
      const qsizetype count = points.size();
      const bool replaces =
          count >= 2 && point.x() - points[count - 2].x() < 0.7 &&
          (point.y() - points[count - 1].y()) * (points[count - 1].y() - points[count - 2].y()) >= 0;
      if (replaces) points.removeLast();
      points.append(point);
    }
    painter.setPen(QPen(index < leadCount ? traceColour : copyColour, thickness, Qt::SolidLine, Qt::FlatCap,
                        Qt::BevelJoin));
    for (qsizetype i = 1; i < points.size(); ++i) painter.drawLine(points[i - 1], points[i]);
  }
  painter.setPen(QPen(traceColour, thickness));
  painter.drawText(strip.box.adjusted(2, 1, 0, 0), Qt::AlignLeft | Qt::AlignTop,
                   qt(plot_.curves[strip.lead].label + (strip.gain < 1 ? " ×½" : "")));
  if (strip.box.left() <= calibrationWidth * sheet.millimetre) {
    // The calibration pulse: 1 mV for 200 ms.
    QPolygonF pulse;
    for (const QPointF point : {QPointF(-300, 0), {-260, 0}, {-260, 1}, {-60, 1}, {-60, 0}, {-20, 0}})
      pulse.append(sheet.pointOf(strip, point + QPointF(strip.from, 0)));
    painter.drawPolyline(pulse);
  }
  if (now_ < plot_.curves[0].x.back() && now_ >= strip.from && now_ <= until) {
    const double x = sheet.pointOf(strip, {now_, 0}).x();
    painter.setPen(QPen(toolColour, thickness));
    painter.drawLine(QPointF(x, strip.box.top()), QPointF(x, strip.box.bottom()));
  }
}

void EcgPaper::drawCallipers(QPainter& painter, const Sheet& sheet, const Callipers& callipers) const {
  const Strip& strip = sheet.strips.at(callipers.strip);
  const Curve& curve = plot_.curves.at(strip.lead);
  const auto voltageAt = [&](double time) {
    const auto sample = std::lower_bound(curve.x.begin(), curve.x.end() - 1, time) - curve.x.begin();
    return curve.y[static_cast<std::size_t>(sample)] - baselines_[strip.lead];
  };
  const QPointF from = sheet.pointOf(strip, {callipers.from, voltageAt(callipers.from)});
  const QPointF to = sheet.pointOf(strip, {callipers.to, voltageAt(callipers.to)});
  if (std::max(from.x(), to.x()) < strip.box.left() || std::min(from.x(), to.x()) > strip.box.right()) return;
  painter.setPen(QPen(toolColour, 1.2));
  for (const QPointF end : {from, to})
    painter.drawLine(QPointF(end.x(), strip.box.top()), QPointF(end.x(), strip.box.bottom()));
  painter.drawLine(from, to);
  const double time = std::abs(callipers.to - callipers.from);
  const QString text = qt(fmt::format(" {:.0f} ms{}, {:+.2f} mV ", time,
                                      time >= 150 ? fmt::format(" ({:.0f}/min)", 60'000 / time) : "",
                                      voltageAt(callipers.to) - voltageAt(callipers.from)));
  QRectF box(QPointF(), QFontMetricsF(painter.font()).size(0, text));
  box.moveCenter({std::max(box.width() / 2, std::min((from.x() + to.x()) / 2, width() - box.width() / 2)),
                  strip.box.bottom() - box.height() / 2});
  painter.fillRect(box, toolColour);
  painter.setPen(Qt::white);
  painter.drawText(box, Qt::AlignCenter, text);
}

void EcgPaper::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), toQt(theme().background));
  const Sheet laidOut = sheet();
  if (plot_.curves.size() < leadCount || plot_.curves[0].x.empty() || laidOut.millimetre <= 0) return;
  painter.setRenderHint(QPainter::Antialiasing);
  drawRuling(painter, laidOut);
  painter.setClipRect(laidOut.paper);
  for (const Strip& strip : laidOut.strips) drawStrip(painter, laidOut, strip);
  if (callipers_) drawCallipers(painter, laidOut, *callipers_);
  painter.setClipping(false);

  const QString measured = qt(plot_.text).section('\n', 0, 0);
  painter.setPen(toQt(theme().text));
  fitFont(painter, measured, width() - 8);
  painter.drawText(QRectF(0, 0, width(), laidOut.paper.top()), Qt::AlignCenter, measured);
  const QString scale = QString("25 mm/s, 10 mm/mV") + (halvesChest_ ? " (chest: 5)" : "") +
                        (onClick ? ".  Click to go to a moment; drag to measure." : "");
  QFont small = font();
  small.setPointSizeF(0.85 * small.pointSizeF());
  painter.setFont(small);
  painter.setPen(toQt(theme().dimText));
  fitFont(painter, scale, width() - 8);
  painter.drawText(QRectF(laidOut.paper.bottomLeft(), QPointF(width(), height())), Qt::AlignCenter, scale);
}

void EcgPaper::mousePressEvent(QMouseEvent* event) {
  const Sheet laidOut = sheet();
  pressed_.reset();
  for (std::size_t i = 0; i < laidOut.strips.size() && event->button() == Qt::LeftButton; ++i) {
    if (!laidOut.strips[i].box.contains(event->position())) continue;
    const double time = laidOut.timeAt(laidOut.strips[i], event->position());
    pressed_ = {i, time, time};
    pressedAt_ = event->position();
    callipers_.reset();
  }
  update();
}

void EcgPaper::mouseMoveEvent(QMouseEvent* event) {
  if (!pressed_ || (!callipers_ && (event->position() - pressedAt_).manhattanLength() < 4)) return;
  const Sheet laidOut = sheet();
  callipers_ = {pressed_->strip, pressed_->from,
                laidOut.timeAt(laidOut.strips.at(pressed_->strip), event->position())};
  update();
}

void EcgPaper::mouseReleaseEvent(QMouseEvent* /*event*/) {
  if (pressed_ && !callipers_ && onClick && !plot_.curves.empty() && !plot_.curves[0].x.empty())
    onClick(std::min(std::round(pressed_->from), plot_.curves[0].x.back()));
  pressed_.reset();
}

}  // namespace rotorlab
