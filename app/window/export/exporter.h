#pragma once

#include <QObject>
#include <QPointer>

#include "app/window/charts/chart_panel.h"
#include "app/window/export/movie_export.h"
#include "app/window/export/page_dialog.h"
#include "app/window/guide/lesson_controller.h"

class QProgressDialog;

namespace rotorlab {

class ScenePair;

/// Saves pictures, movies, web pages and charts of what the window shows. Its calls throw InputError or
/// RunError.
class Exporter : public QObject {
  Q_OBJECT
 public:
  /// Gives an empty path if the user cancels. Without filters it asks for a folder.
  using Ask = std::function<QString(const QString& title, const QStringList& filters, const QString& ending)>;

  Exporter(QWidget& window, RunController& controller, LessonController& lesson, ScenePair& scenes,
           const ChartPanel& charts, Ask ask);

  bool isBusy() const { return !progress_.isNull(); }
  void savePicture();
  void copyPicture();
  void saveMovie();
  void savePage(const PageDialog::Chooser& fromGallery, const PageDialog::Chooser& fromFiles);
  /// Without a name, all that are shown.
  void saveChart(const std::string& name);

 private:
  Picture draw(const MovieRequest& request);
  /// A change of the window's theme also changes the background that exports offer.
  void followTheme();
  void startMovie(const Scenario& recording, MovieRequest request);
  void requireIdle() const;
  /// Shows the progress of a job, and then its outcome.
  void follow(std::unique_ptr<ExportJob> started, const QString& title, const std::string& ifCancelled);

  QWidget* window_;
  RunController* controller_;
  LessonController* lesson_;
  ScenePair* scenes_;
  const ChartPanel* charts_;
  Ask ask_;
  MovieRequest picture_{.size = {1920, 1080}};  ///< The last choices.
  MovieRequest movie_{.size = {1280, 720}};
  MovieRequest lessonMovie_{.size = {1280, 720}, .contents = {.title = true, .charts = true}};
  bool wasLight_ = false;
  QPointer<QProgressDialog> progress_;
};

}  // namespace rotorlab
