#pragma once

#include <QWidget>

#include "app/window/common/run_controller.h"

class QLabel;
class QPlainTextEdit;

namespace rotorlab {

/// Edits a text file of the scenario and runs it again. The file on disk is left alone; saving the scenario
/// keeps the changes. It appears by itself when that file has an error.
class SourcePane : public QWidget {
  Q_OBJECT

 public:
  explicit SourcePane(RunController& controller);

  void setVisible(bool visible) override;

 signals:
  void shown(bool visible);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void adopt(Scenario scenario, const std::string& fileName);
  void runAgain();
  void markError(const Notice& notice);
  void showPlace();

  RunController* controller_;
  QPlainTextEdit* editor_;
  QLabel* place_;
  QLabel* error_;
  Scenario scenario_;
  std::string fileName_;
  std::string sourceKey_;  ///< The parameter that has to name the file, if any.
};

}  // namespace rotorlab
