#include "app/window/scene/scene_pair.h"

#include <QHBoxLayout>

namespace rotorlab {

ScenePair::ScenePair(RunController& controller)
    : controller_(&controller), views_{new SceneView, new SceneView} {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(0);
  for (SceneView* view : views_) {
    row->addWidget(view, 1);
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
