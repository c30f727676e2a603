#pragma once

#include <QSlider>

#include "app/window/common/run_controller.h"

namespace rotorlab {

/// The whole run, with its events marked. Dragging it goes to any moment.
class TimelineSlider : public QSlider {
  Q_OBJECT
 public:
  explicit TimelineSlider(RunController& controller);

  double acrossOf(double time) const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  bool event(QEvent* event) override;

 private:
  void follow();
  void dragTo(double across);
  const Timeline::Mark* markNear(double across) const;
  const Clock& clock() const { return controller_->current()->experiment.description().clock; }

  RunController* controller_;
  double end_ = 1;
};

}  // namespace rotorlab
