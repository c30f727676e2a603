#pragma once

#include <QFrame>

#include "app/window/common/run_controller.h"

namespace rotorlab {

class SourcePane;

/// A row of the choices that only a tree's view has. It hides itself for any other.
class TreeControls : public QFrame {
 public:
  TreeControls(RunController& controller, SourcePane& source);
};

}  // namespace rotorlab
