#pragma once

#include <QFrame>

#include "app/window/common/run_controller.h"

class QMenu;

namespace rotorlab {

/// A row of the choices that only a solid's view has. It hides itself for any other.
class SolidControls : public QFrame {
  Q_OBJECT

 public:
  explicit SolidControls(RunController& controller);

  /// Leaves only the named views and the labels.
  void setSimple(bool isSimple) { details_->setHidden(isSimple); }

 private:
  template <typename Control>
  Control* add(Control* control, const QString& name, const std::string& help);
  void addNamedViews();
  void addLooks();
  void addCut();
  void addInside();
  void addNumbers();
  void fillNumbers(QMenu& menu);

  RunController* controller_;
  QWidget* details_ = nullptr;  ///< The controls after the first two.
  FieldInfo shown_;
};

}  // namespace rotorlab
