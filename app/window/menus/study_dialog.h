#pragma once

#include <QDialog>
#include <atomic>
#include <thread>

#include "app/window/menus/file_menu.h"

class QLabel;
class QProgressBar;

namespace rotorlab {

/// Runs a study of the present problem in the background, and shows its results.
class StudyDialog : public QDialog {
  Q_OBJECT
 public:
  StudyDialog(QWidget& window, RunController& controller, FileMenu& files, const Study& study);
  StudyDialog(const StudyDialog&) = delete;
  StudyDialog& operator=(const StudyDialog&) = delete;
  ~StudyDialog() override;

 private:
  void display(const Study::Outcome& outcome);
  void save(const Study::Outcome& outcome);

  FileMenu* files_;
  Scenario scenario_;
  QLabel* summary_;
  QProgressBar* progress_;
  QPushButton* save_;
  std::atomic<bool> isWanted_ = true;
  std::thread worker_;
};

}  // namespace rotorlab
