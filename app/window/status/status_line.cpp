#include "app/window/status/status_line.h"

#include <fmt/core.h>

#include <QLabel>
#include <QMessageBox>
#include <QToolButton>

#include "app/qt/qt_text.h"
#include "app/render/common/legend.h"
#include "app/window/scene/scene_view.h"
#include "app/window/transport/speed_box.h"
#include "core/support/text.h"
#include "gpu/runtime/device.h"
#include "lib/catalog/simulations.h"

namespace rotorlab {

StatusLine::StatusLine(RunController& controller, SceneView& view)
    : controller_(&controller),
      view_(&view),
      time_(addLabel("time", "Simulated time", false)),
      pace_(addLabel("pace", "How fast the simulation really runs", false)),
      readout_(addLabel("readout", "The node under the pointer", false)),
      place_(addLabel("place", "What computes. The Device menu has the others.", true)),
      rate_(addLabel("rate", "The nodes computed in a second", true)),
      device_(addLabel("device", "What computes. The Device menu has the others.", true)),
      sharing_(addLabel("sharing",
                        "Shared: OpenCL writes straight into OpenGL's texture.\nCopied: each frame goes "
                        "through the computer's memory.",
                        true)),
      warnings_(new QToolButton) {
  setSizeGripEnabled(false);
  auto* details = new QToolButton;
  details->setObjectName("details");
  details->setProperty("isSwitch", true);
  details->setText("Details");
  details->setToolTip("The device's name, its speed, and how pictures reach the screen");
  details->setCheckable(true);
  details->setFocusPolicy(Qt::TabFocus);
  addPermanentWidget(details);
  for (QLabel* detail : {rate_, device_, sharing_}) {
    detail->hide();
    connect(details, &QToolButton::toggled, detail, &QWidget::setVisible);
  }
  connect(details, &QToolButton::toggled, place_, &QWidget::setHidden);
  warnings_->setObjectName("warnings");
  warnings_->setToolTip("What this run has rounded, assumed or cannot resolve");
  warnings_->setCursor(Qt::PointingHandCursor);
  // The scene must not move under the pointer when the first warning comes.
  warnings_->setFixedHeight(time_->sizeHint().height());
  warnings_->setStyleSheet("border: none; padding: 0 6px; font-weight: bold;");
  addPermanentWidget(warnings_);
  warnings_->hide();
  connect(warnings_, &QToolButton::clicked, this, &StatusLine::listWarnings);
  time_->setMinimumWidth(fontMetrics().horizontalAdvance("t = 000000 ms") + 16);
  pause_.setSingleShot(true);
  pause_.setInterval(100);
  connect(&pause_, &QTimer::timeout, this, &StatusLine::refresh);
  const auto refreshSoon = [this] {
    if (!pause_.isActive()) pause_.start();
  };
  connect(&view, &SceneView::drawn, this, refreshSoon);
  connect(&controller, &RunController::stateChanged, this, refreshSoon);
  connect(&controller, &RunController::preparing, this, [this, refreshSoon](bool busy) {
    preparing_ = busy;
    refreshSoon();
  });
}

QLabel* StatusLine::addLabel(const char* name, const QString& help, bool onTheRight) {
  auto* label = new QLabel;
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  label->setToolTip(help);
  label->setMinimumWidth(1);
  if (onTheRight) {
    addPermanentWidget(label);
  } else {
    addWidget(label);
  }
  return label;
}

std::string StatusLine::pace() const {
  const PlayState& state = controller_->state();
  if (const std::string progress = controller_->player().progress(); preparing_ && !progress.empty())
    return progress + "…";
  if (preparing_) return "Preparing; the first use of a model compiles its kernels…";
  if (state.failed) return "Stopped";
  if (state.isSeeking) return "Catching up…";
  if (state.isOver) return "Finished; a change sets it going again";
  if (!state.playing) return "Paused";
  if (state.speed == 0 || controller_->current() == nullptr) return "Playing";
  // Two digits are as many as hold still.
  const double speed = parseNumber(fmt::format("{:.2g}", state.speed)).value_or(state.speed);
  return wordsForSpeed(speed, controller_->current()->experiment.description().clock).toStdString();
}

void StatusLine::listWarnings() {
  auto* box = new QMessageBox(QMessageBox::Warning, "Warnings of This Run", {}, QMessageBox::Close, window());
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  // More would not fit on a small screen.
  constexpr std::size_t mostShown = 5;
  const std::vector<std::string>& all = controller_->warnings();
  box->setText(qt(
      join({all.end() - static_cast<std::ptrdiff_t>(std::min(all.size(), mostShown)), all.end()}, "\n\n")));
  if (all.size() > mostShown) {
    box->setInformativeText(
        qt(fmt::format("These are the last {} of {}. The details have them all.", mostShown, all.size())));
    box->setDetailedText(qt(join(all, "\n\n")));
  }
  box->open();
}

void StatusLine::refresh() {
  const std::size_t count = controller_->warnings().size();
  warnings_->setText(qt(fmt::format("⚠ {} warning{}", count, count == 1 ? "" : "s")));
  warnings_->setVisible(count > 0);
  pace_->setText(qt(pace()));
  if (preparing_) pause_.start();
  const RunSetup* setup = controller_->current();
  if (setup == nullptr) return;
  time_->setText(qt(formatTime(view_->frame().time, setup->experiment.description().clock)));
  readout_->setText(qt(view_->readout()));
  const bool usesDevice = setup->device && !setup->experiment.description().runsOnHost;
  const bool isOnCard = usesDevice && setup->device->info().isGpu;
  place_->setText(isOnCard ? "Running on the graphics card" : "Running on the processor");
  const double rate = controller_->state().updatesPerSecond;
  rate_->setText(rate > 0 ? qt(fmt::format("{:.3g} {} updates/s", rate / (rate >= 1e9 ? 1e9 : 1e6),
                                           rate >= 1e9 ? "G" : "M"))
                          : "");
  device_->setText(qt(usesDevice ? nameOf(setup->device) : "Host solver"));
  sharing_->setText(view_->isShared() ? "Buffers shared with OpenCL" : "Buffers copied through the host");
}

}  // namespace rotorlab
