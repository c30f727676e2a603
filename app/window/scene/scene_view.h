#pragma once

#include <QOpenGLWidget>
#include <QVariantAnimation>

#include "app/playback/report.h"
#include "app/render/renderers.h"
#include "app/render/scene.h"

namespace rotorlab {

/// The scene in a widget. The left button uses the tool, the wheel zooms, and other drags move the view.
class SceneView : public QOpenGLWidget {
  Q_OBJECT

 public:
  SceneView();
  SceneView(const SceneView&) = delete;
  SceneView& operator=(const SceneView&) = delete;
  ~SceneView() override;

  void begin(const Description& description);
  /// Drops the frame, so that nothing is drawn until the next one.
  void clear();
  void showFrame(const Frame& frame);
  void setView(const View& view);
  void setBrush(double radius, bool drawsLine);
  void allowSharing(bool allowed);
  bool allowsSharing() const { return mayShare_; }
  void zoomBy(double factor);
  void setCues(std::vector<Marker> cues);
  void setLabel(const std::string& label);
  /// See View::isCompact.
  void setCompact(bool isCompact);
  /// Of text and lines.
  void setMagnification(double factor);

  const Frame& frame() const { return frame_; }
  bool isAnimating() const { return change_.state() == QAbstractAnimation::Running; }
  bool isShared() const { return scene_ && scene_->isShared(); }

  /// What is on screen, without the brush. Throws RunError.
  Picture picture() { return picture({view_, pixelSize(), textScale()}); }
  Picture picture(const RenderSettings& settings);

  /// Such as "(12.5, 3.25) mm: -84.2 mV", or nothing if the pointer is not over the field.
  std::string readout() const;

  /// Where a point of the field is, in the widget's coordinates.
  QPointF positionOf(Point point) const;

 signals:
  /// The OpenGL context is current during this signal.
  void ready();
  void failed(const std::string& message);
  void drawn();
  void viewRequested(const rotorlab::View& view);

  /// A click has `from` equal to `to`, and a drag continues with further strokes. A tool that draws a line
  /// sends one stroke, on release.
  void stroked(rotorlab::Point from, rotorlab::Point to, bool isClick);

 protected:
  void initializeGL() override;
  void paintGL() override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void request(View view);
  Size pixelSize() const;
  double textScale() const { return magnification_ * devicePixelRatioF(); }
  void useToolAtPointer(bool goesOn);
  std::unique_ptr<Camera> camera() const;
  Pixel pixelOf(QPointF position) const;
  std::optional<NodeIndex> nodeUnderPointer() const;
  Point placeOf(NodeIndex node) const;
  void showCursor();

  /// A drag that moves the view, with the camera as it was at the start.
  struct Grab {
    Camera::Gesture gesture;
    Pixel start;
    std::shared_ptr<const Camera> camera;
  };

  std::unique_ptr<Scene> scene_;
  Description description_;
  Renderer renderer_;
  bool sceneIsStale_ = true;
  bool mayShare_ = true;
  Frame frame_;
  QVariantAnimation change_;  ///< Animates a tree from its last shape to the present one.
  View view_;
  std::vector<Marker> cues_;
  std::string label_;
  double magnification_ = 1;
  std::optional<Point> lastKeyedPlace_;
  double brushRadius_ = 0;
  bool drawsLine_ = false;
  Point strokeStart_;
  std::optional<QPointF> pointer_;
  std::optional<Point> strokeEnd_;
  std::optional<Grab> grab_;
};

}  // namespace rotorlab
