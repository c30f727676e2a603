#pragma once

#include <QMenu>

#include <set>
#include "app/window/export/exporter.h"

namespace rotorlab {

/// Opens and saves scenarios and data, and offers the exports. Outcomes go out as the controller's notices.
class FileMenu : public QMenu {
  Q_OBJECT
 public:
  FileMenu(QWidget& window, RunController& controller, LessonController& lesson, ScenePair& scenes,
           ChartPanel& charts);

  bool isExporting() const { return exporter_->isBusy(); }
  void openFile(const QString& path, bool atItsEnd = false);
  void browse();
  /// Empty if the user cancels. Without filters it asks for a folder. `ending` ends the name that it
  /// suggests.
  QString askWhereToSave(const QString& title, const QStringList& filters, const QString& ending);

 private:
  void attempt(const std::function<void()>& work);
  void open();
  void preview(Scenario scenario, const QString& path);
  void save();
  void exportPage();
  void saveData();
  void saveCheckpoint();
  void fillRecent();

  QWidget* window_;
  RunController* controller_;
  Exporter* exporter_;
  QMenu* recent_;
  QString folder_;
  std::shared_ptr<const void>
      previewedFile_;  ///< Held until its run has started, which then need not read it again.
  /// See saveRecording(). Only the solver's thread touches the set.
  std::shared_ptr<std::set<std::string>> seenChecksums_ = std::make_shared<std::set<std::string>>();
};

}  // namespace rotorlab
