#pragma once

#include <QComboBox>
#include "app/window/common/run_controller.h"

namespace rotorlab {

/// "4 times slower than life", or for a run in steps "5 a second". `speed` is simulated time over real time.
QString wordsForSpeed(double speed, const Clock& clock);

/// The list of speeds at which the run can play.
class SpeedBox : public QComboBox {
  Q_OBJECT

 public:
  explicit SpeedBox(RunController& controller);

  /// Goes so many entries towards the faster end.
  void shift(int entries) { choose(currentIndex() + entries); }

 private:
  void showSpeed(double speed);
  void choose(int index);

  RunController* controller_;
  Clock clock_;
};

}  // namespace rotorlab
