#include "app/window/transport/transport_bar.h"

#include <fmt/core.h>

#include <QMenu>

#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "app/window/common/actions.h"
#include "app/window/transport/speed_box.h"

namespace rotorlab {
TransportBar::TransportBar(RunController& controller, QMenu& menu)
    : QToolBar("Transport"), controller_(&controller), playIcon_(icon("play")), pauseIcon_(icon("pause")) {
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
  auto* speed = new SpeedBox(controller);
  menu.addAction(makeAction(*this, {"slower", "Slower", "", "["}, [speed] { speed->shift(-1); }));
  menu.addAction(makeAction(*this, {"faster", "Faster", "", "]"}, [speed] { speed->shift(1); }));
  addWidget(speed);
  setObjectName("transport");
  setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
  back->setIconText("Back");
  // "Pause" is wider than "Play", and the other buttons must not move.
  widgetForAction(play_)->setMinimumWidth(fontMetrics().horizontalAdvance("Pause") + 16);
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

}  // namespace rotorlab
