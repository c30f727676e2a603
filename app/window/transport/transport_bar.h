#pragma once

#include <QToolBar>

#include "app/window/common/run_controller.h"

class QMenu;

namespace rotorlab {

/// Play, step, reset, replay and speed. Its actions go into `menu` too.
class TransportBar : public QToolBar {
  Q_OBJECT

 public:
  TransportBar(RunController& controller, QMenu& menu);

 private:
  void showState(const PlayState& state);

  RunController* controller_;
  QAction* play_ = nullptr;
  QAction* step_ = nullptr;
  QIcon playIcon_;
  QIcon pauseIcon_;
};

}  // namespace rotorlab
