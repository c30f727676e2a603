#pragma once

#include <QToolBar>

#include "app/window/common/run_controller.h"

class QComboBox;
class QMenu;

namespace rotorlab {

class SceneView;

/// Which field is shown, in which colours and how closely. Its actions go into `menu` too.
class ViewBar : public QToolBar {
  Q_OBJECT

 public:
  ViewBar(RunController& controller, SceneView& scene, QMenu& menu);

 private:
  QComboBox* addList(const QString& name, const std::string& help);

  RunController* controller_;
  QComboBox* fields_ = nullptr;
  QComboBox* colours_ = nullptr;
};

}  // namespace rotorlab
