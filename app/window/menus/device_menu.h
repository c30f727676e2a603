#pragma once

#include <QMenu>

#include "app/window/common/run_controller.h"

namespace rotorlab {

class ScenePair;

/// Chooses what computes, and whether it may share textures with the scene.
class DeviceMenu : public QMenu {
  Q_OBJECT

 public:
  DeviceMenu(QWidget& window, RunController& controller, ScenePair& scenes, bool mayShare);

  /// Opens the device beside the scene's OpenGL context, which must be current. Empty means the host solver.
  void use(const std::vector<DeviceInfo>& devices);

 private:
  RunController* controller_;
  QAction* sharing_ = nullptr;
  bool openedWithoutSharing_ = false;
};

}  // namespace rotorlab
