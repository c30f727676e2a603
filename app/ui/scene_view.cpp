#include "app/ui/scene_view.h"

#include <fmt/core.h>

#include <QMouseEvent>
#include <algorithm>
#include <cmath>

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
  setMinimumSize(320, 240);
  setAccessibleName("Simulation");
}

SceneView::~SceneView() {
  makeCurrent();
  scene_.reset();
  frame_ = {};
  doneCurrent();
}

void SceneView::begin(const Description& description) {
  description_ = description;
  sceneIsStale_ = true;
  frame_ = {};
  strokeEnd_.reset();
}

void SceneView::showFrame(const Frame& frame) {
  frame_ = frame;
  update();
}

void SceneView::setView(const View& view) {
  view_ = view;
  update();
}

void SceneView::setBrushRadius(double radius) {
  brushRadius_ = radius;
  update();
}

void SceneView::allowSharing(bool allowed) {
  mayShare_ = allowed;
  sceneIsStale_ = true;
  update();
}

void SceneView::zoomBy(double factor) {
  if (frame_.field)
    emit viewRequested(camera().viewWith(camera().centre(), camera().frame().middle(), view_.zoom * factor));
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
  Shot shot{view_, pixelSize(), devicePixelRatioF()};
  if (const auto point = pointUnderPointer(); point && !grabbed_)
    shot.brush = {nodeNear(*point), brushRadius_};
  try {
    if (sceneIsStale_) scene_->begin(description_, mayShare_);
    sceneIsStale_ = false;
    scene_->drawInto(defaultFramebufferObject(), frame_, shot);
    emit drawn();
  } catch (const RunError& error) {
    emit failed(error.what());
  }
}

Picture SceneView::picture() {
  makeCurrent();
  paintGL();
  if (sceneIsStale_) throw RunError("There is no picture yet.");
  return scene_->drawPicture(frame_, {view_, pixelSize(), devicePixelRatioF()});
}

Size SceneView::pixelSize() const {
  const QSize pixels = size() * devicePixelRatioF();
  return {pixels.width(), pixels.height()};
}

PlaneCamera SceneView::camera() const {
  return {description_.grid, view_, pixelSize(), devicePixelRatioF()};
}

/// Qt counts logical pixels down from the top, to the corner of the pixel under the pointer.
Pixel SceneView::pixelOf(QPointF position) const {
  const QPointF pixel = position * devicePixelRatioF();
  return {pixel.x() + 0.5, pixelSize().height - pixel.y() - 0.5};
}

QPointF SceneView::positionOf(Point point) const {
  const Pixel pixel = camera().pixelOf(point);
  return QPointF(pixel.x - 0.5, pixelSize().height - pixel.y - 0.5) / devicePixelRatioF();
}

std::optional<Point> SceneView::pointUnderPointer() const {
  if (!frame_.field || !pointer_ || !camera().frame().contains(pixelOf(*pointer_))) return std::nullopt;
  return camera().pointAt(pixelOf(*pointer_));
}

Point SceneView::nodeNear(Point point) const {
  const Grid& grid = description_.grid;
  const auto snapped = [&](double place, int nodes) {
    const double exact = std::clamp(std::round(place / grid.spacing), 0.0, nodes - 1.0) * grid.spacing;
    return std::round(exact * 1e6) / 1e6 + 0.0;  // So that a saved file reads 1.2 and not 1.2000000000000002.
  };
  return {snapped(point.x, grid.nx), snapped(point.y, grid.ny)};
}

std::string SceneView::readout() const {
  const std::optional<Point> point = pointUnderPointer();
  if (!point) return {};
  const Grid& grid = description_.grid;
  const Point node = nodeNear(*point);
  const auto index = [&](double place) { return static_cast<int>(std::lround(place / grid.spacing)); };
  const float value = frame_.field->at(grid.nodeAt(index(node.x), index(node.y)));
  return fmt::format("({:.2f}, {:.2f}) {}: {}", node.x, node.y, grid.unit,
                     std::isnan(value)
                         ? "obstacle"
                         : fmt::format("{:.3g} {}", value, description_.fields[frame_.fieldIndex].unit));
}

void SceneView::mousePressEvent(QMouseEvent* event) {
  pointer_ = exactPosition(*this, *event);
  const std::optional<Point> point = pointUnderPointer();
  if (!point) return;
  if (event->button() != Qt::LeftButton || event->modifiers().testFlag(Qt::ShiftModifier)) {
    grabbed_ = point;
    setCursor(Qt::ClosedHandCursor);
    return;
  }
  strokeEnd_ = nodeNear(*point);
  emit stroked(nodeNear(*point), nodeNear(*point), true);
}

void SceneView::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = exactPosition(*this, *event);
  if (!frame_.field) return;
  const Pixel pixel = pixelOf(exactPosition(*this, *event));
  if (grabbed_) {
    emit viewRequested(camera().viewWith(*grabbed_, pixel, view_.zoom));
    return;
  }
  if (strokeEnd_) {
    // A shaky click is still one event.
    const Point from = *strokeEnd_;
    const Point to = nodeNear(camera().pointAt(pixel));
    if (std::hypot(to.x - from.x, to.y - from.y) > brushRadius_ / 4) {
      strokeEnd_ = to;
      emit stroked(from, to, false);
    }
  }
  setCursor(pointUnderPointer() ? Qt::CrossCursor : Qt::ArrowCursor);
  update();
}

void SceneView::mouseReleaseEvent(QMouseEvent* /*event*/) {
  strokeEnd_.reset();
  grabbed_.reset();
  setCursor(pointUnderPointer() ? Qt::CrossCursor : Qt::ArrowCursor);
}

void SceneView::wheelEvent(QWheelEvent* event) {
  pointer_ = event->position();
  const std::optional<Point> point = pointUnderPointer();
  const double factor = std::pow(1.25, event->angleDelta().y() / 120.0);
  if (point) emit viewRequested(camera().viewWith(*point, pixelOf(event->position()), view_.zoom * factor));
}

void SceneView::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  update();
}

}  // namespace rotorlab
