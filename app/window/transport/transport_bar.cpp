#include "app/window/transport/transport_bar.h"

#include <fmt/core.h>

#include <QComboBox>
#include <QMenu>

#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "app/window/common/actions.h"

namespace rotorlab {
namespace {

QString labelOf(double speed, const Clock& clock) {
  if (speed >= View::fastest) return "Flat out";
  if (!clock.stepName.empty()) return qt(fmt::format("{:g} a second", speed * clock.unitsPerSecond));
  return speed == 1 ? "Real time" : qt(fmt::format("{:g} ×", speed));
}

}  // namespace

TransportBar::TransportBar(RunController& controller, QMenu& menu)
    : QToolBar("Transport"),
      controller_(&controller),
      speed_(new QComboBox),
      playIcon_(icon("play")),
      pauseIcon_(icon("pause")) {
  play_ = makeAction(*this, {"play", "Play", "Play or pause.", "Space"},
                     [this] { controller_->setPlaying(!controller_->state().playing); });
  step_ = makeAction(*this, {"step", "Step", "Pause, and go one step forward.", "."},
                     [this] { controller_->step(); });
  QAction* back = makeAction(*this, {"back", "Step Back", "Pause, and go one step back.", ","},
                             [this] { controller_->stepBack(); });

  addActions(
      {makeAction(*this,
                  {"reset", "Reset", "Start the scenario again, without your clicks. The sliders stay.", "R"},
                  [this] { controller_->reset(); }),
       back, play_, step_,
       makeAction(
           *this,
           {"replay", "Replay", "Play the run again up to now, with everything that you did.", "Shift+R"},
           [this] { controller_->replay(); })});
  menu.addActions(actions());
  menu.addSeparator();
  menu.addAction(
      makeAction(*this, {"slower", "Slower", "", "["}, [this] { chooseSpeed(speed_->currentIndex() - 1); }));
  menu.addAction(
      makeAction(*this, {"faster", "Faster", "", "]"}, [this] { chooseSpeed(speed_->currentIndex() + 1); }));

  speed_->setAccessibleName("Speed");
  speed_->setFocusPolicy(Qt::TabFocus);
  speed_->setMaxVisibleItems(20);
  speed_->setToolTip(
      tooltip("Speed: simulated time over real time, if the device can keep up.", "Keys: [ and ]"));
  for (const double speed : {0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, View::fastest})
    speed_->addItem(labelOf(speed, clock_), speed);
  addWidget(speed_);
  speed_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  connect(&controller, &RunController::opened, this, [this](const RunSetup& setup) {
    clock_ = setup.experiment.description().clock;
    for (int i = 0; i < speed_->count(); ++i)
      speed_->setItemText(i, labelOf(speed_->itemData(i).toDouble(), clock_));
  });
  connect(speed_, &QComboBox::activated, this, &TransportBar::chooseSpeed);
  connect(&controller, &RunController::viewChanged, this,
          [this](const View& view) { showSpeed(view.speed); });
  connect(&controller, &RunController::stateChanged, this, &TransportBar::showState);
}

void TransportBar::showState(const PlayState& state) {
  play_->setEnabled(!state.failed);
  step_->setEnabled(!state.failed);
  const QString text = state.playing ? "Pause" : "Play";
  if (play_->text() == text) return;
  play_->setText(text);
  play_->setIcon(state.playing ? pauseIcon_ : playIcon_);
}

void TransportBar::showSpeed(double speed) {
  int index = 0;
  while (index + 1 < speed_->count() && speed_->itemData(index).toDouble() < speed) ++index;
  if (speed_->itemData(index).toDouble() != speed) speed_->insertItem(index, labelOf(speed, clock_), speed);
  speed_->setCurrentIndex(index);
}

void TransportBar::chooseSpeed(int index) {
  if (index < 0 || index >= speed_->count()) return;
  controller_->changeView([&](View& view) { view.speed = speed_->itemData(index).toDouble(); });
}

}  // namespace rotorlab
