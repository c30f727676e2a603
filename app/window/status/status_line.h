#pragma once

#include <QStatusBar>
#include <QTimer>

#include "app/window/common/run_controller.h"

class QLabel;
class QToolButton;

namespace rotorlab {

class SceneView;

/// Time, speed, the value under the pointer, the device, how fields reach the screen, and the warnings.
class StatusLine : public QStatusBar {
  Q_OBJECT

 public:
  StatusLine(RunController& controller, SceneView& view);

 private:
  QLabel* addLabel(const char* name, const QString& help, bool onTheRight);
  void listWarnings();
  void refresh();
  std::string pace() const;

  RunController* controller_;
  SceneView* view_;
  bool preparing_ = false;
  QLabel* time_;
  QLabel* pace_;
  QLabel* readout_;
  QLabel* place_;
  QLabel* rate_;
  QLabel* device_;
  QLabel* sharing_;
  QToolButton* warnings_;
  QTimer pause_;
};

}  // namespace rotorlab
