#include "app/window/scene/scene_view.h"

#include <QKeyEvent>
#include <QMouseEvent>
#include <algorithm>
#include <cmath>
#include <map>

namespace rotorlab {

namespace {

/// Qt 6.4 rounds an event's own position to logical pixels.
QPointF exactPosition(const QWidget& widget, const QMouseEvent& event) {
  return widget.mapFrom(widget.window(), event.scenePosition());
}

}  // namespace

SceneView::SceneView() {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(220, 200);
  setAccessibleName("Simulation");
  setAccessibleDescription(
      "The arrow keys move a pointer, and Enter uses the tool there. With Ctrl, they turn or pan the view.");
  change_.setStartValue(0.0);
  change_.setEndValue(1.0);
  change_.setEasingCurve(QEasingCurve::InOutSine);
  connect(&change_, &QVariantAnimation::valueChanged, this, qOverload<>(&QWidget::update));
  connect(&change_, &QVariantAnimation::finished, this, qOverload<>(&QWidget::update));
}

SceneView::~SceneView() {
  makeCurrent();
  scene_.reset();
  frame_ = {};
  doneCurrent();
}

void SceneView::begin(const Description& description) {
  description_ = description;
  renderer_ = rendererFor(description);
  clear();
}

void SceneView::clear() {
  sceneIsStale_ = true;
  frame_ = {};
  strokeEnd_.reset();
  grab_.reset();
}

void SceneView::showFrame(const Frame& frame) {
  constexpr double longestMilliseconds = 600;
  if (frame.time != frame_.time) change_.stop();
  if (frame.tree && frame.tree->hasJustChanged && frame.time == frame_.time + 1) {
    change_.setDuration(static_cast<int>(
        std::min(longestMilliseconds, 700 / (view_.speed * description_.clock.unitsPerSecond))));
    change_.start();
  }
  frame_ = frame;
  update();
}

void SceneView::setView(const View& view) {
  const bool isCompact = view_.isCompact;
  view_ = view;
  setCompact(isCompact);
}

void SceneView::setCompact(bool isCompact) {
  view_.isCompact = isCompact;
  update();
}

void SceneView::request(View view) {
  view.isCompact = false;
  emit viewRequested(view);
}

void SceneView::setBrush(double radius, bool drawsLine) {
  drawsLine_ = drawsLine;
  brushRadius_ = radius;
  update();
}

void SceneView::allowSharing(bool allowed) {
  mayShare_ = allowed;
  sceneIsStale_ = true;
  update();
}

void SceneView::zoomBy(double factor) {
  if (frame_.field) request(camera()->zoomedAt(camera()->frame().middle(), view_.zoom * factor));
}

void SceneView::initializeGL() {
  try {
    scene_ = std::make_unique<Scene>();
  } catch (const RunError& error) {
    emit failed(error.what());
  }
  emit ready();
}

void SceneView::paintGL() {
  if (!scene_ || !frame_.field) return;
  RenderSettings settings{
      .view = view_, .size = pixelSize(), .scale = textScale(), .cues = cues_, .label = label_};
  if (isAnimating()) settings.phase = change_.currentValue().toDouble();
  if (const auto node = nodeUnderPointer(); node && !grab_)
    settings.brush = {placeOf(*node), brushRadius_,
                      drawsLine_ && strokeEnd_ ? std::optional(strokeStart_) : std::nullopt};
  try {
    if (sceneIsStale_) scene_->begin(description_, mayShare_);
    sceneIsStale_ = false;
    scene_->drawInto(defaultFramebufferObject(), frame_, settings);
    emit drawn();
  } catch (const RunError& error) {
    emit failed(error.what());
  }
}

Picture SceneView::picture(const RenderSettings& settings) {
  makeCurrent();
  if (sceneIsStale_) paintGL();
  if (sceneIsStale_ || !frame_.field) throw RunError("There is no picture yet.");
  return scene_->drawPicture(frame_, settings);
}

void SceneView::setCues(std::vector<Marker> cues) {
  cues_ = std::move(cues);
  update();
}

void SceneView::setLabel(const std::string& label) {
  if (std::exchange(label_, label) != label) update();
}

void SceneView::setMagnification(double factor) {
  magnification_ = factor;
  update();
}

Size SceneView::pixelSize() const {
  const QSize pixels = size() * devicePixelRatioF();
  return {pixels.width(), pixels.height()};
}

std::unique_ptr<Camera> SceneView::camera() const {
  return renderer_.makeCamera(frame_, view_, pixelSize(), textScale());
}

/// Qt counts logical pixels down from the top, to the corner of the pixel under the pointer.
Pixel SceneView::pixelOf(QPointF position) const {
  const QPointF pixel = position * devicePixelRatioF();
  return {pixel.x() + 0.5, pixelSize().height - pixel.y() - 0.5};
}

QPointF SceneView::positionOf(Point point) const {
  const Pixel pixel = camera()->pixelOf(point);
  return QPointF(pixel.x - 0.5, pixelSize().height - pixel.y - 0.5) / devicePixelRatioF();
}

std::optional<NodeIndex> SceneView::nodeUnderPointer() const {
  if (!frame_.field || !pointer_) return std::nullopt;
  const Pixel pixel = pixelOf(*pointer_);
  const std::unique_ptr<Camera> lens = camera();
  return lens->frame().contains(pixel) && !lens->hasHandleAt(pixel) ? lens->nodeAt(pixel) : std::nullopt;
}

Point SceneView::placeOf(NodeIndex node) const {
  return camera()->placeOf(node);
}

std::string SceneView::readout() const {
  const std::optional<NodeIndex> node = nodeUnderPointer();
  return node ? camera()->readout(*node, frame_) : std::string();
}

void SceneView::showCursor() {
  if (grab_) {
    setCursor(Qt::ClosedHandCursor);
  } else if (nodeUnderPointer()) {
    setCursor(Qt::CrossCursor);
  } else {
    setCursor(frame_.solid ? Qt::OpenHandCursor : Qt::ArrowCursor);
  }
}

void SceneView::mousePressEvent(QMouseEvent* event) {
  pointer_ = exactPosition(*this, *event);
  if (!frame_.field) return;
  const Pixel pixel = pixelOf(exactPosition(*this, *event));
  const std::optional<NodeIndex> node = nodeUnderPointer();
  if (event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ShiftModifier)) {
    grab_ = {Camera::Gesture::Pan, pixel, camera()};
  } else if (event->button() == Qt::LeftButton && node) {
    strokeEnd_ = strokeStart_ = placeOf(*node);
    if (!drawsLine_) emit stroked(placeOf(*node), placeOf(*node), true);
  } else {
    grab_ = {camera()->hasHandleAt(pixel) ? Camera::Gesture::MoveHandle : Camera::Gesture::Turn, pixel,
             camera()};
  }
  showCursor();
}

void SceneView::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = exactPosition(*this, *event);
  if (!frame_.field) return;
  const Pixel pixel = pixelOf(exactPosition(*this, *event));
  if (grab_) {
    request(grab_->camera->dragged(grab_->gesture, grab_->start, pixel));
    return;
  }
  if (const std::optional<NodeIndex> node = camera()->nodeAt(pixel); node && strokeEnd_) {
    // Ignore tiny movements, so that a shaky click stays one event.
    const Point from = *strokeEnd_;
    const Point to = placeOf(*node);
    if (std::hypot(to.x - from.x, to.y - from.y, to.z - from.z) > brushRadius_ / 4) {
      strokeEnd_ = to;
      if (!drawsLine_) emit stroked(from, to, false);
    }
  }
  showCursor();
  update();
}

void SceneView::mouseReleaseEvent(QMouseEvent* /*event*/) {
  if (drawsLine_ && strokeEnd_) emit stroked(strokeStart_, *strokeEnd_, true);
  strokeEnd_.reset();
  grab_.reset();
  showCursor();
}

void SceneView::wheelEvent(QWheelEvent* event) {
  pointer_ = event->position();
  const double factor = std::pow(1.25, event->angleDelta().y() / 120.0);
  if (frame_.field) request(camera()->zoomedAt(pixelOf(event->position()), view_.zoom * factor));
}

void SceneView::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  update();
}

void SceneView::useToolAtPointer(bool goesOn) {
  const std::optional<NodeIndex> node = nodeUnderPointer();
  if (!node) return;
  const Point place = placeOf(*node);
  emit stroked(goesOn ? lastKeyedPlace_.value_or(place) : place, place, true);
  lastKeyedPlace_ = place;
}

void SceneView::keyPressEvent(QKeyEvent* event) {
  static const std::map<int, QPointF> directions = {
      {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
  const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
  if (!frame_.field || (!isEnter && !directions.contains(event->key()))) {
    event->ignore();
    return;
  }
  const bool shifted = event->modifiers().testFlag(Qt::ShiftModifier);
  const QPointF from = pointer_.value_or(QPointF(width() - 86, height()) / 2);
  pointer_ = from;
  if (isEnter) {
    useToolAtPointer(shifted);
    return;
  }
  const QPointF to = from + directions.at(event->key()) * (shifted ? 2 : 14);
  if (event->modifiers().testFlag(Qt::ControlModifier)) {
    request(camera()->dragged(Camera::Gesture::Turn, pixelOf(from), pixelOf(to)));
  } else if (QRectF(rect()).contains(to)) {
    pointer_ = to;
  }
  update();
}

}  // namespace rotorlab
