#include "app/window/menus/file_menu.h"

#include <fmt/format.h>
#include <QDir>
#include <QFileDialog>
#include <QMessageBox>
#include <QSettings>

#include "app/qt/qt_text.h"
#include "app/window/common/actions.h"
#include "app/window/menus/gallery.h"
#include "lib/catalog/scenarios.h"
#include "lib/catalog/simulations.h"
#include "lib/results/session_files.h"

#include <QInputDialog>
#include <QRegularExpression>
#include <atomic>
#include "app/window/menus/recovery.h"
#include "app/window/menus/shape_dialog.h"
#include "core/support/text.h"
#include "lib/formats/web_page.h"

namespace rotorlab {
namespace {

constexpr const char* recentKey = "files/recent";

void noteRecent(const QString& path) {
  constexpr int mostKept = 10;
  QStringList paths = QSettings().value(recentKey).toStringList();
  paths.prepend(QFileInfo(path).absoluteFilePath());
  paths.removeDuplicates();
  QSettings().setValue(recentKey, paths.mid(0, mostKept));
}

/// What names one scenario of a web page that has several, such as "#3". Nothing if the user cancels.
std::optional<std::string> askForPartOfPage(QWidget& window, const std::string& path) {
  QStringList titles;
  for (const CarriedScenario& carried :
       isWebPage(path) ? scenariosInPage(path) : std::vector<CarriedScenario>())
    titles << qt(fmt::format("{}. {}", titles.size() + 1, carried.title)).simplified();
  if (titles.size() < 2) return "";
  bool isChosen = false;
  const QString title = QInputDialog::getItem(&window, "Open", "This page has several scenarios. Which one?",
                                              titles, 0, false, &isChosen);
  return isChosen ? std::optional(fmt::format("#{}", titles.indexOf(title) + 1)) : std::nullopt;
}

}  // namespace

FileMenu::FileMenu(QWidget& window, RunController& controller, LessonController& lesson, ScenePair& scenes,
                   ChartPanel& charts)
    : QMenu("&File", &window),
      window_(&window),
      controller_(&controller),
      exporter_(new Exporter(window, controller, lesson, scenes, charts,
                             [this](const auto&... question) { return askWhereToSave(question...); })),
      recent_(new QMenu("Open &Recent", this)),
      folder_(QDir::currentPath()) {
  const auto add = [this](const ActionText& text, const std::function<void()>& work) {
    addAction(makeAction(*this, text, [this, work] {
      if (controller_->isPreparing()) {
        emit controller_->noticed(
            {"A new run is being prepared, and can be saved once it has started.", true});
      } else if (controller_->current() != nullptr) {
        attempt(work);
      }
    }));
  };
  addAction(makeAction(*this, {"gallery", "&Gallery and Lessons…", "", "Ctrl+G"}, [this] { browse(); }));
  addAction(makeAction(*this, {"open", "&Open…", "", "Ctrl+O"}, [this] { open(); }));
  addMenu(recent_);
  QAction* lastWork =
      makeAction(*this, {"last-work", "Reopen &Last Work", "What you had done when Rotorlab last closed"},
                 [this] { openFile(Recovery::lastWork(), true); });
  addAction(lastWork);
  lastWork->setEnabled(QFileInfo::exists(Recovery::lastWork()));
  add({"save", "&Save Scenario or Lesson…", "", "Ctrl+S"}, [this] { save(); });
  addSeparator();
  add({"picture", "Save &Picture…", "", "Ctrl+P"}, [this] { exporter_->savePicture(); });
  add({"copy-picture", "&Copy Picture", "", "Ctrl+Shift+C"}, [this] { exporter_->copyPicture(); });
  add({"movie", "Save &Movie…", "", "Ctrl+M"}, [this] { exporter_->saveMovie(); });
  add({"page", "Export &Web Page…", "One file that students open in any browser", "Ctrl+Shift+W"},
      [this] { exportPage(); });
  add({"charts", "Save C&harts…", "", "Ctrl+H"}, [this] { exporter_->saveChart({}); });
  add({"data", "Save &Data…", "", "Ctrl+D"}, [this] { saveData(); });
  add({"checkpoint", "Save Chec&kpoint…"}, [this] { saveCheckpoint(); });
  addSeparator();
  addAction(makeAction(*this, {"quit", "&Quit", "", "Ctrl+Q"}, [&window] { window.close(); }));

  recent_->setObjectName("recent");
  connect(&controller, &RunController::preparing, this, [this](bool busy) {
    if (!busy) previewedFile_.reset();
  });
  connect(this, &QMenu::aboutToShow, this, &FileMenu::fillRecent);
  connect(&charts, &ChartPanel::saveRequested, this,
          [this](const std::string& name) { attempt([&] { exporter_->saveChart(name); }); });
}

void FileMenu::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    emit controller_->noticed({error.what(), true});
  }
}

void FileMenu::fillRecent() {
  recent_->clear();
  for (const QString& path : QSettings().value(recentKey).toStringList())
    recent_->addAction(QString(path).replace("&", "&&"), this, [this, path] { openFile(path); });
  recent_->setEnabled(!recent_->isEmpty());
}

void FileMenu::browse() {
  Gallery dialog(*window_);
  if (dialog.exec() == QDialog::Accepted) controller_->open(loadScenario(dialog.chosen()));
}

void FileMenu::open() {
  const QString filter = qt("All that Rotorlab opens (*.toml *.mp4 *.html *" +
                            join(impliedExtensions(), " *") + ");;All files (*)");
  const QString path = QFileDialog::getOpenFileName(window_, "Open", folder_, filter);
  if (!path.isEmpty()) openFile(path);
}

void FileMenu::openFile(const QString& path, bool atItsEnd) {
  if (!atItsEnd) folder_ = QFileInfo(path).absolutePath();
  attempt([&] {
    const std::optional<std::string> part = askForPartOfPage(*window_, path.toStdString());
    if (!part) return;
    Scenario scenario = loadScenario(path.toStdString() + *part);
    scenario.opensAtEnd = scenario.opensAtEnd || (atItsEnd && scenario.steps.empty());
    if (hasPreview(path.toStdString())) {
      preview(std::move(scenario), path);
      return;
    }
    controller_->open(scenario);
    noteRecent(path);
  });
}

void FileMenu::preview(Scenario scenario, const QString& path) {
  auto* dialog = new ShapeDialog(*window_, std::move(scenario));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QDialog::accepted, this, [this, dialog, path] {
    controller_->open(dialog->scenario());
    previewedFile_ = dialog->readFile();
    noteRecent(path);
  });
  dialog->open();
}

QString FileMenu::askWhereToSave(const QString& title, const QStringList& filters, const QString& ending) {
  const auto suffixOf = [](const QString& filter) { return filter.section("*.", 1).section(')', 0, 0); };
  QFileDialog dialog(window_, title, folder_, filters.join(";;"));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  if (!filters.isEmpty()) dialog.setDefaultSuffix(suffixOf(filters[0]));
  connect(&dialog, &QFileDialog::filterSelected, &dialog,
          [&](const QString& filter) { dialog.setDefaultSuffix(suffixOf(filter)); });
  const RunSetup& setup = *controller_->current();
  // A lesson that was written on a built-in scenario goes by its own title.
  static const QRegularExpression between("[^\\w]+", QRegularExpression::UseUnicodePropertiesOption);
  const bool isNewLesson =
      setup.isEdited && !setup.base.steps.empty() && setup.base.origin == setup.base.name;
  const QString words = qt(setup.base.title).toLower().split(between, Qt::SkipEmptyParts).join('-');
  dialog.selectFile((isNewLesson && !words.isEmpty() ? words : qt(setup.base.name)) + ending);
  if (dialog.exec() != QDialog::Accepted) return {};
  QString path = dialog.selectedFiles().first();
  folder_ = QFileInfo(path).absolutePath();
  const bool hasKnownSuffix = std::ranges::any_of(
      filters, [&](const QString& filter) { return QFileInfo(path).suffix().toLower() == suffixOf(filter); });
  if (filters.isEmpty() || hasKnownSuffix) return path;
  // The dialog has asked only about the name as it was typed.
  const QString whole = path + "." + dialog.defaultSuffix();
  QMessageBox question(QMessageBox::Warning, title, whole + " exists. Replace it?",
                       QMessageBox::Yes | QMessageBox::No, window_);
  question.setTextFormat(Qt::PlainText);
  return !QFileInfo::exists(whole) || question.exec() == QMessageBox::Yes ? whole : QString();
}

void FileMenu::save() {
  const RunSetup setup = *controller_->current();
  const std::shared_future<Scenario> recording = controller_->recording();
  const QString path = askWhereToSave(setup.base.steps.empty() ? "Save Scenario" : "Save Lesson",
                                      {"Scenarios and lessons (*.toml)"}, ".toml");
  if (path.isEmpty()) return;
  const auto hasSucceeded = std::make_shared<std::atomic<bool>>(false);
  controller_->save([setup, recording, file = path.toStdString(), seen = seenChecksums_,
                     hasSucceeded](Session& /*session*/) {
    const std::string advice = saveRecording(recording.get(), setup, file, *seen);
    *hasSucceeded = true;
    return "Saved " + file + advice;
  });
  controller_->whenSettled([this, path, hasSucceeded] {
    if (!*hasSucceeded) return;
    noteRecent(path);
    emit controller_->scenarioSaved();
  });
}

void FileMenu::exportPage() {
  const auto fromGallery = [](QWidget& parent) {
    Gallery dialog(parent);
    return dialog.exec() == QDialog::Accepted ? std::vector{dialog.chosen()} : std::vector<std::string>();
  };
  const auto fromFiles = [this](QWidget& parent) {
    std::vector<std::string> paths;
    for (const QString& path : QFileDialog::getOpenFileNames(
             &parent, "Add Files", folder_, "Scenarios, lessons and pages (*.toml *.html);;All files (*)"))
      attempt([&] { std::ranges::copy(scenariosNamedBy(path.toStdString()), std::back_inserter(paths)); });
    return paths;
  };
  exporter_->savePage(fromGallery, fromFiles);
}

void FileMenu::saveData() {
  const std::string folder = askWhereToSave("Name a New Folder for the Data", {}, "-data").toStdString();
  if (folder.empty()) return;
  controller_->save([folder](Session& session) {
    return "Saved " + join(saveResults(session, folder), ", ") + " in " + folder;
  });
}

void FileMenu::saveCheckpoint() {
  const std::string path = askWhereToSave("Save Checkpoint", {"Checkpoints (*.h5)"}, ".h5").toStdString();
  if (path.empty()) return;
  const RunSetup& setup = *controller_->current();
  controller_->save([path, view = settingsOf(setup.view, setup.experiment.description())](Session& session) {
    rotorlab::saveCheckpoint(session, path, view);
    return "Saved " + path;
  });
}

}  // namespace rotorlab
