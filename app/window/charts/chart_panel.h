#pragma once

#include <QTimer>

#include "app/charts/chart_board.h"
#include "app/window/common/run_controller.h"

namespace rotorlab {

/// The charts of the present run, with a switch for each.
class ChartPanel : public QWidget {
  Q_OBJECT
 public:
  explicit ChartPanel(RunController& controller);

  const ChartBoard& board() const { return *board_; }
  void setPresenting(bool isPresenting, const QFont& font);

 signals:
  void arranged(bool inColumn);
  void saveRequested(const std::string& name);

 private:
  void addSwitches();
  void refresh();

  RunController* controller_;
  QWidget* switches_;
  ChartBoard* board_;
  bool isComparing_ = false;
  bool isPresenting_ = false;
  QTimer pause_;  ///< Charts are drawn on the CPU, so less often than the scene.
};

}  // namespace rotorlab
