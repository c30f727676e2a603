#include "app/window/transport/timeline_slider.h"

#include <fmt/format.h>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>

#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "app/render/common/legend.h"

namespace rotorlab {
namespace {
constexpr double endMargin = 10;
}  // namespace

TimelineSlider::TimelineSlider(RunController& controller)
    : QSlider(Qt::Horizontal), controller_(&controller) {
  setObjectName("timeline");
  setAccessibleName("Timeline");
  setFocusPolicy(Qt::TabFocus);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  setFixedHeight(fontMetrics().height() + 16);
  connect(&controller, &RunController::timelineChanged, this, &TimelineSlider::follow);
  connect(this, &QSlider::valueChanged, this, [this](int time) { controller_->seek(time); });
}

void TimelineSlider::follow() {
  const RunSetup* setup = controller_->current();
  if (setup == nullptr || isSliderDown()) return;
  const Timeline& timeline = controller_->timeline();
  // For a run that settles, `until` is only an upper limit.
  const bool hasEnd =
      !setup->experiment.description().settles || !setup->experiment.scenario.recordedOn.empty();
  const double planned = hasEnd ? setup->experiment.scenario.until : 10;
  const double rounding = roundStepBelow(std::max(timeline.furthest, 4.0) / 4);
  end_ = std::max(
      {1.0, planned, timeline.furthest <= planned ? 0 : std::ceil(timeline.furthest / rounding) * rounding});
  const QSignalBlocker quiet(this);
  setMaximum(static_cast<int>(std::min(end_, 2e9)));
  setSingleStep(std::max(1, maximum() / 200));
  setPageStep(std::max(1, maximum() / 10));
  setValue(static_cast<int>(std::min(timeline.now, 2e9)));
  update();
}

double TimelineSlider::acrossOf(double time) const {
  return endMargin + (width() - 2 * endMargin) * time / end_;
}

void TimelineSlider::paintEvent(QPaintEvent* /*event*/) {
  if (controller_->current() == nullptr) return;
  const Timeline& timeline = controller_->timeline();
  constexpr double level = 12;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  for (const auto& [until, colour] : {std::pair{end_, theme().raised},
                                      {timeline.furthest, theme().chosen},
                                      {1.0 * value(), theme().accent}}) {
    painter.setPen(QPen(toQt(colour), 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QPointF(acrossOf(0), level), QPointF(acrossOf(until), level));
  }

  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.85);
  painter.setFont(small);
  painter.setPen(toQt(theme().dimText));
  for (const double time : ticksOf({.maximum = end_}, std::min(end_, std::max(2.0, width() / 170.0)))) {
    const QString text = qt(fmt::format("{:.8g}{}", time, time == 0 ? " " + clock().unit : ""));
    const double room = painter.fontMetrics().horizontalAdvance(text) + 2.0;
    painter.drawText(QRectF(std::clamp(acrossOf(time) - room / 2, 0.0, std::max(0.0, width() - room)),
                            level + 5, room, height()),
                     Qt::AlignHCenter | Qt::AlignTop, text);
  }

  painter.setPen(Qt::NoPen);
  const auto drawMark = [&](double time, Colour colour) {
    const double x = acrossOf(time);
    painter.setBrush(toQt(colour));
    painter.drawPolygon(QPolygonF({{x - 3.5, 1}, {x + 3.5, 1}, {x, 9}}));
  };
  double last = -1;
  for (const Timeline::Mark& mark : *timeline.marks) {
    if (acrossOf(mark.time) - last < 1) continue;
    last = acrossOf(mark.time);
    drawMark(mark.time, mark.isUsers ? theme().cue : theme().dimText);
  }
  for (const Keyframe& keyframe : controller_->current()->keyframes) drawMark(keyframe.time, themedColour(2));
  painter.setBrush(toQt(hasFocus() ? theme().cue : theme().text));
  painter.drawEllipse(QPointF(acrossOf(value()), level), 6, 6);
}

const Timeline::Mark* TimelineSlider::markNear(double across) const {
  const std::vector<Timeline::Mark>& marks = *controller_->timeline().marks;
  const auto distance = [&](const Timeline::Mark& mark) { return std::abs(acrossOf(mark.time) - across); };
  const auto nearest = std::ranges::min_element(marks, {}, distance);
  return nearest != marks.end() && distance(*nearest) < 4 ? &*nearest : nullptr;
}

void TimelineSlider::dragTo(double across) {
  if (controller_->current() == nullptr) return;
  setValue(static_cast<int>(
      std::round(std::clamp((across - endMargin) / (width() - 2 * endMargin), 0.0, 1.0) * maximum())));
}

void TimelineSlider::mousePressEvent(QMouseEvent* event) {
  setSliderDown(true);
  dragTo(event->position().x());
}

void TimelineSlider::mouseMoveEvent(QMouseEvent* event) {
  if (isSliderDown()) dragTo(event->position().x());
}

void TimelineSlider::mouseReleaseEvent(QMouseEvent* /*event*/) {
  setSliderDown(false);
}

bool TimelineSlider::event(QEvent* event) {
  const auto* help = dynamic_cast<QHelpEvent*>(event);
  if (help == nullptr || controller_->current() == nullptr) return QSlider::event(event);
  const Timeline::Mark* mark = markNear(help->pos().x());
  QToolTip::showText(help->globalPos(),
                     mark != nullptr ? tooltip(mark->action, formatTime(mark->time, clock()))
                                     : tooltip("Drag back to any moment. If you change something there, the "
                                               "run goes on from it, and Undo brings the old course back."),
                     this);
  return true;
}

}  // namespace rotorlab
