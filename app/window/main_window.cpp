#include "app/window/main_window.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStyle>
#include <QTimer>

#include <QApplication>
#include <QComboBox>
#include "app/qt/qt_text.h"
#include "app/render/gl/gl_context.h"
#include "app/window/guide/guide_pane.h"
#include "app/window/guide/lesson_editor.h"
#include "app/window/menus/device_menu.h"
#include "app/window/menus/file_menu.h"
#include "app/window/menus/recovery.h"
#include "app/window/parameters/comparison_bar.h"
#include "app/window/parameters/parameter_panel.h"
#include "app/window/parameters/quick_controls.h"
#include "app/window/scene/scene_pair.h"
#include "app/window/source/source_pane.h"
#include "app/window/status/banner.h"
#include "app/window/status/status_line.h"
#include "app/window/tools/tool_box.h"
#include "app/window/transport/play_bar.h"
#include "app/window/view/solid_controls.h"
#include "app/window/view/tree_controls.h"
#include "app/window/window_layout.h"

namespace rotorlab {
namespace {

void setHighlighted(QWidget* control, bool on) {
  if (control == nullptr) return;
  control->setProperty("highlighted", on);
  if (control->layout() != nullptr)
    control->layout()->setContentsMargins(QMargins(1, 1, 1, 1) * (on ? 4 : 0));
  control->style()->unpolish(control);
  control->style()->polish(control);
  control->update();
}

}  // namespace

MainWindow::MainWindow(const Launch& launch)
    : scenes_(new ScenePair(controller_)),
      charts_(new ChartPanel(controller_)),
      files_(new FileMenu(*this, controller_, lesson_, *scenes_, *charts_)),
      comparison_(new ComparisonBar(controller_)),
      guide_(new GuidePane(controller_, lesson_)),
      quick_(new QuickControls(controller_, lesson_)),
      editor_(new LessonEditor(controller_, lesson_)),
      parameters_(new ParameterPanel(controller_)),
      source_(new SourcePane(controller_)),
      banner_(new Banner(*this, *charts_)),
      remembers_(launch.remembers) {
  setWindowTitle("Rotorlab");
  setContextMenuPolicy(Qt::NoContextMenu);
  setAcceptDrops(true);
  std::vector<QWidget*> bars = addMenusAndBars();
  auto* devices = new DeviceMenu(*this, controller_, *scenes_, launch.mayShare);
  menuBar()->addMenu(devices);
  addHelp();
  setStatusBar(new StatusLine(controller_, scenes_->original()));
  bars.push_back(statusBar());
  layOut(bars);
  connectScenes();
  keepFocusOnScene();

  // A device can share only with a context that exists when it is opened.
  connect(
      &scenes_->original(), &SceneView::ready, this,
      [this, devices, launch] {
        drawsInSoftware_ = drawsInSoftware();
        devices->use(launch.device.devices);
        controller_.open(launch.scenario, launch.pausesAtEnd);
        if (!launch.shapeToPreview.empty()) files_->openFile(qt(launch.shapeToPreview));
      },
      Qt::SingleShotConnection);
  if (!launch.device.advice.empty()) {
    connect(
        &controller_, &RunController::opened, this,
        [this, advice = launch.device.advice] { emit controller_.noticed({advice}); },
        Qt::SingleShotConnection);
  }
  resize(QSize(1600, 960).boundedTo(screen()->availableSize() - QSize(0, 30)));
  if (remembers_) remember();
  scenes_->original().setFocus();
}

void MainWindow::remember() {
  const QSettings settings;
  restoreGeometry(settings.value("window/geometry").toByteArray());
  layout_->restoreColumns(settings.value("window/columns").toByteArray());
  // Whoever has used a version without the simple view keeps the view that they know.
  layout_->setSimple(settings.value("window/simple", !settings.contains("window/geometry")).toBool());
  connect(layout_, &WindowLayout::changed, this,
          [this] { QSettings().setValue("window/simple", layout_->isSimple()); });
  if (settings.value("window/light").toBool()) findChild<QAction*>("light")->trigger();

  if (settings.status() != QSettings::NoError || !settings.isWritable()) {
    const std::string trouble =
        settings.fileName().toStdString() +
        (settings.isWritable()
             ? " is damaged, so the layout and the recent files start afresh."
             : " cannot be written, so the layout and the recent files will not be remembered.");
    connect(
        &controller_, &RunController::opened, this, [this, trouble] { emit controller_.noticed({trouble}); },
        static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
  }

  const QString orphan = Recovery::claimOrphan();
  new Recovery(*this, controller_);
  if (orphan.isEmpty()) return;
  connect(
      &controller_, &RunController::opened, this,
      [this, orphan] {
        banner_->offer("Rotorlab did not end in good order last time, but your work was kept.", "Recover It",
                       [this, orphan] { files_->openFile(orphan, true); });
      },
      static_cast<Qt::ConnectionType>(Qt::QueuedConnection | Qt::SingleShotConnection));
}

void MainWindow::layOut(std::vector<QWidget*> bars) {
  QWidget* timeline = makeTimelineBar();
  playBar_ = new PlayBar(*this, controller_, lesson_);
  layout_ = new WindowLayout(*this, controller_, lesson_,
                             {scenes_, charts_, guide_, quick_, parameters_, editor_, source_,
                              new SolidControls(controller_), new TreeControls(controller_, *source_),
                              comparison_, tools_->options(), timeline, playBar_, std::move(bars)});
  connect(layout_, &WindowLayout::changed, this, &MainWindow::followLayout);
  connect(guide_, &GuidePane::otherViewRequested, this, [this] { layout_->setSimple(!layout_->isSimple()); });
  connect(editor_, &LessonEditor::closeRequested, this, [this] { layout_->setEditing(false); });
  connect(editor_, &LessonEditor::saveRequested, findChild<QAction*>("save"), &QAction::trigger);
  followLayout();
}

void MainWindow::followLayout() {
  const bool isPresenting = layout_->isPresenting();
  findChild<QAction*>("simple")->setChecked(layout_->isSimple());
  findChild<QAction*>("edit-lesson")->setChecked(layout_->isEditing());
  findChild<QAction*>("present")->setChecked(isPresenting);
  findChild<QAction*>("present")->setIconText(isPresenting ? "Leave" : "Present");
  findChild<QAction*>("leave")->setEnabled(isPresenting);
  const auto setKeys = [&](const char* name, const QKeySequence& always, const QKeySequence& presenting) {
    findChild<QAction*>(name)->setShortcuts(isPresenting ? QList{always, presenting} : QList{always});
  };
  setKeys("next-step", Qt::Key_PageDown, Qt::Key_Right);
  setKeys("previous-step", Qt::Key_PageUp, Qt::Key_Left);
  tools_->setHelpful(!layout_->showsAllControls());
  showStep();
  scenes_->original().setFocus();
}

/// A list keeps the focus after its popup has closed, and the arrow keys would then change it unseen.
void MainWindow::keepFocusOnScene() {
  connect(qApp, &QApplication::focusChanged, this, [this](QWidget* old, QWidget* now) {
    const bool isBackFromPopup = old != nullptr && qobject_cast<QComboBox*>(now) != nullptr &&
                                 now->window() == this && old->window() != this &&
                                 old->window()->parentWidget() == now;
    if (isBackFromPopup) scenes_->original().setFocus();
  });
}

void MainWindow::connectScenes() {
  connect(&controller_, &RunController::opened, this, [this](const RunSetup& setup) {
    banner_->hide();
    // Drawing in software takes its time from the solver.
    if (drawsInSoftware_)
      controller_.setFrameInterval(showsSolid(setup.experiment.description()) ? 1.0 / 21 : 1.0 / 31);
    showTitle();
  });
  connect(&controller_, &RunController::noticed, banner_, &Banner::announce);
  for (SceneView* view : scenes_->views()) {
    connect(view, &SceneView::stroked, tools_, &ToolBox::stroke);
    connect(tools_, &ToolBox::brushChanged, view, &SceneView::setBrush);
  }
  connect(guide_, &GuidePane::galleryRequested, files_, &FileMenu::browse);
  // Queued, since a new run's tools and parameters are not there yet.
  connect(&lesson_, &LessonController::changed, this, &MainWindow::showStep, Qt::QueuedConnection);
  connect(
      tools_, &ToolBox::toolChosen, playBar_,
      [this] {
        playBar_->showTools();
        layout_->setToolNeedsOptions(tools_->needsOptions());
        highlightControl();
      },
      Qt::QueuedConnection);
  connect(&controller_, &RunController::lessonRewritten, this, &MainWindow::showTitle);
}

void MainWindow::showTitle() {
  const Scenario& scenario = controller_.current()->base;
  setWindowTitle(qt(scenario.title.empty() ? scenario.name : scenario.title) + " – Rotorlab");
}

void MainWindow::showStep() {
  if (controller_.current() == nullptr) return;
  for (SceneView* view : scenes_->views()) view->setCues(lesson_.cues());
  for (const char* name : {"next-step", "previous-step"})
    findChild<QAction*>(name)->setEnabled(lesson_.step() != nullptr || layout_->isPresenting());
  findChild<QAction*>("edit-lesson")->setText(lesson_.steps().empty() ? "Write a Lesson" : "Edit the Lesson");
  if (auto* tool = tools_->findChild<QAction*>(qt(lesson_.control()));
      !lesson_.control().empty() && tool != nullptr && tool->isCheckable())
    tool->trigger();
  quick_->rebuild(layout_->isPresenting(), layout_->isEditing());
  playBar_->showTools();
  highlightControl();
}

void MainWindow::highlightControl() {
  const std::string control = lesson_.control();
  const bool isFull = layout_->showsAllControls();
  setHighlighted(highlighted_, false);
  highlighted_ = isFull ? parameters_->reveal(control) : quick_->controlOf(control);
  const QToolBar* bar = isFull ? static_cast<QToolBar*>(tools_) : playBar_;
  for (QAction* action : bar->actions()) {
    if (!control.empty() && action->objectName() == qt(control)) highlighted_ = bar->widgetForAction(action);
  }
  setHighlighted(highlighted_, true);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  const QList<QUrl> urls = event->mimeData()->urls();
  event->setAccepted(!urls.isEmpty() && urls[0].isLocalFile());
}

void MainWindow::dropEvent(QDropEvent* event) {
  files_->openFile(event->mimeData()->urls().value(0).toLocalFile());
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (controller_.isSaving()) {
    event->ignore();
    banner_->announce({"Rotorlab will close when it has saved your work."});
    controller_.whenSettled([this] {
      // The user has to see that a save has failed.
      if (!banner_->showsError()) QTimer::singleShot(0, this, &QWidget::close);
    });
    return;
  }
  event->setAccepted(!files_->isExporting() ||
                     QMessageBox::question(this, "Quit", "A movie is being saved. Quit, and give it up?") ==
                         QMessageBox::Yes);
  if (event->isAccepted()) event->setAccepted(editor_->mayDiscard());
  if (!event->isAccepted() || !remembers_) return;
  layout_->setPresenting(false);
  QSettings settings;
  settings.setValue("window/geometry", saveGeometry());
  settings.setValue("window/columns", layout_->saveColumns());
  settings.setValue("window/simple", layout_->isSimple());
  settings.setValue("window/light", theme().isLight);
}

}  // namespace rotorlab
