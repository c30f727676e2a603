#pragma once

#include <QWidget>

#include <QTimer>
#include "app/export/composition.h"
#include "app/window/common/run_controller.h"
#include "app/window/scene/scene_view.h"

class QLabel;

namespace rotorlab {

/// The scene of the present run, and beside it that of the copy during a comparison. They share one camera.
class ScenePair : public QWidget {
  Q_OBJECT
 public:
  explicit ScenePair(RunController& controller);

  SceneView& original() { return *views_[0]; }
  const std::array<SceneView*, 2>& views() const { return views_; }
  bool isComparing() const { return !views_[1]->isHidden(); }
  /// For a picture of the present frames.
  std::vector<Panel> panels();

 protected:
  void paintEvent(QPaintEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void showPreparing();
  void label();

  RunController* controller_;
  std::array<SceneView*, 2> views_;
  std::array<std::string, 2> labels_;
  QLabel* cover_;  ///< Lies over the scenes while a run is being prepared.
  QTimer preparing_;
};

}  // namespace rotorlab
