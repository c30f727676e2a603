#include "app/window/scene/scene_pair.h"

#include <QEvent>
#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include "app/qt/qt_text.h"
#include "app/qt/theme.h"

namespace rotorlab {

ScenePair::ScenePair(RunController& controller)
    : controller_(&controller), views_{new SceneView, new SceneView}, cover_(new QLabel(this)) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(1, 1, 1, 1);
  row->setSpacing(0);
  for (SceneView* view : views_) {
    row->addWidget(view, 1);
    view->installEventFilter(this);
    connect(&controller, &RunController::viewChanged, view, &SceneView::setView);
    connect(view, &SceneView::viewRequested, &controller, &RunController::setView);
    connect(
        view, &SceneView::failed, &controller,
        [&controller](const std::string& message) { emit controller.noticed({message, true}); },
        Qt::QueuedConnection);
  }
  SceneView* copy = views_[1];
  copy->setObjectName("copy");
  copy->setAccessibleName("Copy of the simulation");
  copy->hide();

  connect(&controller, &RunController::opened, this, [this, copy](const RunSetup& setup) {
    original().begin(setup.experiment.description());
    copy->hide();
  });
  connect(&controller, &RunController::copyChanged, this, [copy](const Description* description) {
    copy->clear();
    if (description != nullptr) copy->begin(*description);
    copy->setVisible(description != nullptr);
  });
  connect(&controller, &RunController::seen, this, [this](const Report& report) {
    for (std::size_t side = 0; side < views_.size(); ++side) {
      if (const auto& frame = report.updates[side].frame) views_[side]->showFrame(*frame);
    }
    label();
  });

  cover_->setObjectName("preparing");
  cover_->setTextFormat(Qt::PlainText);
  cover_->setAlignment(Qt::AlignCenter);
  cover_->setWordWrap(true);
  // A quick restart should not flash.
  preparing_.setInterval(300);
  connect(&preparing_, &QTimer::timeout, this, &ScenePair::showPreparing);
  connect(&controller, &RunController::preparing, this, [this](bool busy) {
    busy ? preparing_.start() : preparing_.stop();
    if (!busy) cover_->hide();
  });
  connect(&controller, &RunController::opened, this, [this] {
    preparing_.stop();
    cover_->hide();
  });
}

void ScenePair::showPreparing() {
  const std::string progress = controller_->player().progress();
  cover_->setText("Getting ready…\n\n" +
                  (progress.empty() ? "The first use of a model takes some seconds." : qt(progress)));
  cover_->setGeometry(rect());
  cover_->show();
  cover_->raise();
}

bool ScenePair::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut) update();
  return false;
}

/// The margin round the scenes shows whether the arrow keys go to one of them.
void ScenePair::paintEvent(QPaintEvent* /*event*/) {
  QPainter(this).fillRect(
      rect(), toQt(views_[0]->hasFocus() || views_[1]->hasFocus() ? theme().accent : theme().background));
}

void ScenePair::label() {
  labels_ = {};
  if (const std::optional<Compared>& compared = controller_->compared()) {
    const ParameterSpec& spec = controller_->current()->experiment.parameters.spec(compared->key);
    labels_ = {labelOfSide(spec, compared->original), labelOfSide(spec, compared->copy)};
  }
  for (std::size_t side = 0; side < views_.size(); ++side) views_[side]->setLabel(labels_[side]);
}

std::vector<Panel> ScenePair::panels() {
  std::vector<Panel> result(isComparing() ? 2 : 1);
  for (std::size_t side = 0; side < result.size(); ++side)
    result[side] = {[view = views_[side]](const RenderSettings& settings) { return view->picture(settings); },
                    labels_[side]};
  return result;
}

}  // namespace rotorlab
