#include "app/window/transport/speed_box.h"

#include <fmt/core.h>
#include <cmath>
#include "app/qt/qt_text.h"

namespace rotorlab {

QString wordsForSpeed(double speed, const Clock& clock) {
  if (speed >= View::fastest) return "As fast as it can";
  if (!clock.stepName.empty())
    return qt(fmt::format("{:g} {} a second", speed * clock.unitsPerSecond, clock.unit));
  if (speed == 1) return "Real time";
  const double times = speed < 1 ? 1 / speed : speed;
  return qt(fmt::format("{:g} times {} than life",
                        times < 10 ? std::round(10 * times) / 10 : std::round(times),
                        speed < 1 ? "slower" : "faster"));
}

SpeedBox::SpeedBox(RunController& controller) : controller_(&controller) {
  setAccessibleName("Speed");
  setFocusPolicy(Qt::TabFocus);
  setMaxVisibleItems(20);
  setSizeAdjustPolicy(QComboBox::AdjustToContents);
  setToolTip(tooltip("How fast it plays, if the computer can keep up.", "Keys: [ and ]"));
  connect(&controller, &RunController::opened, this, [this](const RunSetup& setup) {
    clock_ = setup.experiment.description().clock;
    clear();
    for (const double speed : {0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, View::fastest})
      addItem(wordsForSpeed(speed, clock_), speed);
  });
  connect(this, &QComboBox::activated, this, &SpeedBox::choose);
  connect(&controller, &RunController::viewChanged, this,
          [this](const View& view) { showSpeed(view.speed); });
}

void SpeedBox::showSpeed(double speed) {
  int index = 0;
  while (index + 1 < count() && itemData(index).toDouble() < speed) ++index;
  if (itemData(index).toDouble() != speed) insertItem(index, wordsForSpeed(speed, clock_), speed);
  setCurrentIndex(index);
}

void SpeedBox::choose(int index) {
  if (index < 0 || index >= count()) return;
  controller_->changeView([&](View& view) { view.speed = itemData(index).toDouble(); });
}

}  // namespace rotorlab
