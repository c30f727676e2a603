#pragma once

#include <QStatusBar>
#include <QTimer>

#include "app/ui/session.h"

class QLabel;

namespace rotorlab {

class SceneView;

/// Time, speed, the value under the pointer, the device, and how fields reach the screen.
class StatusLine : public QStatusBar {
  Q_OBJECT

 public:
  StatusLine(Session& session, SceneView& view);

 private:
  QLabel* addLabel(const char* name, const QString& help, bool onTheRight);
  void refresh();
  std::string pace() const;

  Session* session_;
  SceneView* view_;
  bool preparing_ = false;
  QLabel* time_;
  QLabel* pace_;
  QLabel* readout_;
  QLabel* device_;
  QLabel* sharing_;
  QTimer pause_;
};

}  // namespace rotorlab
