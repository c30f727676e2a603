#pragma once

#include <QFrame>

#include "app/window/common/run_controller.h"

class QComboBox;

namespace rotorlab {

class ValueEditor;

/// Chooses the parameter in which a copy differs, and its value there. It is shown while there is a copy.
class ComparisonBar : public QFrame {
  Q_OBJECT
 public:
  explicit ComparisonBar(RunController& controller);

  /// Begins a comparison, or ends it.
  void toggle();

 private:
  void choose(const std::string& key);
  void rebuild();

  RunController* controller_;
  QComboBox* keys_;
  ValueEditor* editor_ = nullptr;
};

}  // namespace rotorlab
