#include "app/window/export/exporter.h"

#include <fmt/format.h>
#include <QClipboard>
#include <QGuiApplication>
#include <QImage>
#include <QProgressDialog>

#include "app/charts/chart_files.h"
#include "app/export/composition.h"
#include "app/qt/qt_image.h"
#include "app/qt/qt_text.h"
#include "app/window/export/export_dialog.h"
#include "app/window/scene/scene_pair.h"
#include "core/simulation/linked_files.h"
#include "core/support/files.h"
#include "lib/experiment/run_setup.h"
#include "lib/formats/png.h"
#include "lib/results/run_files.h"
#include "lib/view/camera_path.h"

namespace rotorlab {

Exporter::Exporter(QWidget& window, RunController& controller, LessonController& lesson, ScenePair& scenes,
                   const ChartPanel& charts, Ask ask)
    : QObject(&window),
      window_(&window),
      controller_(&controller),
      lesson_(&lesson),
      scenes_(&scenes),
      charts_(&charts),
      ask_(std::move(ask)) {
  connect(&controller, &RunController::opened, this, [this, before = false](const RunSetup& setup) mutable {
    const bool wanted = setup.experiment.description().presentation.exportsCharts;
    if (std::exchange(before, wanted) != wanted) picture_.contents.charts = movie_.contents.charts = wanted;
  });
}

void Exporter::followTheme() {
  if (std::exchange(wasLight_, theme().isLight) != theme().isLight)
    picture_.isLight = movie_.isLight = lessonMovie_.isLight = theme().isLight;
}

Picture Exporter::draw(const MovieRequest& request) {
  return ExportPreview(*controller_, *lesson_, *scenes_, *charts_).drawNow(request);
}

void Exporter::savePicture() {
  // The picture and the scenario that it carries have to be of one moment.
  controller_->setPlaying(false);
  const RunSetup setup = *controller_->current();
  followTheme();
  ExportPreview preview(*controller_, *lesson_, *scenes_, *charts_);
  ExportDialog dialog(window_, setup, scenes_->isComparing(), false, picture_, preview);
  if (dialog.exec() != QDialog::Accepted) return;
  picture_ = dialog.request();
  if (dialog.wantsClipboard()) {
    copyPicture();
    return;
  }
  const std::string path = ask_("Save Picture", {"PNG pictures (*.png)"}, ".png").toStdString();
  if (path.empty()) return;
  controller_->whenSettled(
      [this, path, request = picture_, recorded = controller_->recording(), shown = controller_->current()] {
        if (controller_->current() != shown)
          throw RunError("The picture was not saved, since another run has begun.");
        Scenario recording = recorded.get();
        recording.until = controller_->timeline().now;
        const Scenario whole = selfContained(recording, roomInPicture);
        writeFile(path, encodePng(draw(request), formatScenario(whole)));
        emit controller_->noticed({"Saved " + path + adviceOnLinks(whole), false, path});
      },
      true);
}

void Exporter::copyPicture() {
  followTheme();
  QGuiApplication::clipboard()->setImage(imageOf(draw(picture_)));
  emit controller_->noticed({fmt::format("A picture of {} × {} pixels is on the clipboard.",
                                         picture_.size.width, picture_.size.height)});
}

void Exporter::saveChart(const std::string& name) {
  const ChartBoard::Record record = charts_->board().record();
  const std::string path =
      ask_("Save Chart",
           {"SVG drawings (*.svg)", "PDF files (*.pdf)", "Numbers (*.csv)", "PNG pictures (*.png)"}, ".svg")
          .toStdString();
  if (path.empty()) return;
  saveCharts(record, name, path);
  controller_->whenSettled([this, path, recorded = controller_->recording()] {
    if (extensionOf(path) == ".csv")
      writeNotesBeside(path, {.device = recorded.get().recordedOn,
                              .scenario = recorded.get(),
                              .warnings = controller_->warnings()});
    emit controller_->noticed({"Saved " + path, false, path});
  });
}

void Exporter::saveMovie() {
  constexpr double usualSeconds = 10;
  requireIdle();
  controller_->setPlaying(false);
  const RunSetup setup = *controller_->current();
  const Description& description = setup.experiment.description();
  followTheme();
  MovieRequest& request = lesson_->steps().empty() ? movie_ : lessonMovie_;
  request.speed = std::min(setup.view.speed, 1.0);
  const double usualSpan = usualSeconds * request.speed * description.clock.unitsPerSecond;
  const double furthest = controller_->timeline().furthest;
  request.from = description.settles ? 0 : std::max(0.0, furthest - 3 * usualSpan);
  request.until = controller_->state().isOver && furthest > 0 ? furthest : std::max(furthest, usualSpan);
  // Before the preview takes the run elsewhere.
  const std::shared_future<Scenario> recorded = controller_->recording();
  const std::string chartsShown = charts_->board().namesShown();
  {
    ExportPreview preview(*controller_, *lesson_, *scenes_, *charts_);
    ExportDialog dialog(window_, setup, scenes_->isComparing(), true, request, preview);
    if (dialog.exec() != QDialog::Accepted) return;
    request = dialog.request();
  }
  request.path = request.extension.isEmpty()
                     ? ask_("Name a New Folder for the Frames", {}, "-frames")
                     : ask_("Save Movie", {"Movies (*" + request.extension + ")"}, request.extension);
  if (request.path.isEmpty()) return;
  controller_->whenSettled([this, recorded, request, chartsShown, lesson = setup.experiment.resolved()] {
    Scenario recording = recorded.get();
    recording.view["charts"] = {chartsShown};
    startMovie(request.contents.text && !lesson.steps.empty() ? lesson : recording, request);
  });
}

void Exporter::startMovie(const Scenario& recording, MovieRequest request) {
  request.mayShare = scenes_->original().allowsSharing();
  auto job = std::make_unique<ExportJob>("movie");
  startMovieExport(*job, selfContained(recording), request, controller_->current()->device);
  follow(std::move(job), "Save Movie",
         request.extension.isEmpty() ? "The frames so far stay in their folder." : "No file was changed.");
}

void Exporter::savePage(const PageDialog::Chooser& fromGallery, const PageDialog::Chooser& fromFiles) {
  requireIdle();
  controller_->setPlaying(false);
  controller_->whenSettled(
      [this, fromGallery, fromFiles, recorded = controller_->recording(), setup = *controller_->current()] {
        Scenario scenario = recorded.get();
        if (!scenario.stepsSetAside.empty()) scenario = lessonOf(scenario, setup);
        scenario.until = std::max(scenario.until, setup.base.until);
        auto* dialog = new PageDialog(window_, scenario, fromGallery, fromFiles);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        connect(dialog, &QDialog::accepted, this, [this, dialog, device = setup.device] {
          try {
            auto job = std::make_unique<ExportJob>("page");
            const QStringList arguments = dialog->handOverTo(*job);
            const QString path = ask_("Export Web Page", {"Web pages (*.html)"},
                                      dialog->hasSeveralParts() ? "-course.html" : ".html");
            if (path.isEmpty()) return;
            job->start(arguments, path, device);
            follow(std::move(job), "Export Web Page", "No file was changed.");
          } catch (const std::runtime_error& error) {
            emit controller_->noticed({error.what(), true});
          }
        });
        dialog->open();
      });
}

void Exporter::requireIdle() const {
  if (isBusy()) throw InputError("A movie or a page is being saved. Wait for it, or cancel it.");
}

void Exporter::follow(std::unique_ptr<ExportJob> started, const QString& title,
                      const std::string& ifCancelled) {
  progress_ = new QProgressDialog("Playing the run again and saving its frames…", "Cancel", 0, 101, window_);
  progress_->setWindowTitle(title);
  progress_->setValue(0);
  progress_->show();
  ExportJob* job = started.release();
  job->setParent(progress_);
  connect(job, &ExportJob::progressed, progress_,
          [dialog = progress_, noun = job->noun(), since = Stopwatch()](int percent) {
            dialog->setValue(percent);
            if (percent > 2)
              dialog->setLabelText(qt(fmt::format("Saving the {}: about {:.0f} s left.", noun,
                                                  since.seconds() * (100 - percent) / percent + 1)));
          });
  connect(job, &ExportJob::finished, controller_, &RunController::noticed);
  connect(job, &ExportJob::finished, progress_, &QObject::deleteLater);
  connect(progress_, &QProgressDialog::canceled, this, [this, noun = job->noun(), ifCancelled] {
    progress_->deleteLater();
    emit controller_->noticed({fmt::format("The {} was cancelled. {}", noun, ifCancelled)});
  });
}

}  // namespace rotorlab
