#pragma once

#include <QTimer>

#include "app/charts/chart_board.h"
#include "app/window/common/run_controller.h"

class QMenu;
class QToolButton;

namespace rotorlab {

/// The charts of the present run, with a switch for each.
class ChartPanel : public QWidget {
  Q_OBJECT
 public:
  explicit ChartPanel(RunController& controller);

  /// The button that opens the menu of fillMenu().
  QToolButton& showButton() const { return *show_; }
  const ChartBoard& board() const { return *board_; }
  /// A simple panel has only the main chart and no switches.
  void setLook(bool isSimple, const QFont& font, double curveWidth);
  void setInColumn(bool inColumn);
  /// Whether there are too many charts for a row under the scene.
  bool needsColumn() const { return needsColumn_; }
  /// Fills a menu with a switch for each aid and each chart.
  void fillMenu(QMenu& menu);

 signals:
  /// Which charts are shown may have changed.
  void refreshed();
  void saveRequested(const std::string& name);

 private:
  void switchChart(const std::string& name, const std::string& needs, bool isOn);
  void addSwitches();
  void refresh();

  RunController* controller_;
  QWidget* switches_;
  ChartBoard* board_;
  QToolButton* show_;
  bool needsColumn_ = false;
  QTimer pause_;  ///< Charts are drawn on the CPU, so less often than the scene.
};

}  // namespace rotorlab
