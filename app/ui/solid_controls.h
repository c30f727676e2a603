#pragma once

#include <QFrame>

#include "app/ui/session.h"

namespace rotorlab {

/// How a solid is looked at. It floats over the scene, and hides for a plane.
class SolidControls : public QFrame {
  Q_OBJECT

 public:
  SolidControls(QWidget& scene, Session& session);
};

}  // namespace rotorlab
