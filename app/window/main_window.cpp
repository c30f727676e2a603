#include "app/window/main_window.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStyle>
#include <QTimer>

#include "app/qt/qt_text.h"
#include "app/render/gl/gl_context.h"
#include "app/window/guide/guide_pane.h"
#include "app/window/menus/device_menu.h"
#include "app/window/menus/file_menu.h"
#include "app/window/menus/recovery.h"
#include "app/window/parameters/comparison_bar.h"
#include "app/window/parameters/parameter_panel.h"
#include "app/window/scene/scene_pair.h"
#include "app/window/source/source_pane.h"
#include "app/window/status/banner.h"
#include "app/window/status/status_line.h"
#include "app/window/tools/tool_box.h"
#include "app/window/view/solid_controls.h"
#include "app/window/view/tree_controls.h"

namespace rotorlab {
namespace {

QWidget* columnOf(std::initializer_list<QWidget*> rows, QWidget* growing = nullptr) {
  auto* whole = new QWidget;
  auto* column = new QVBoxLayout(whole);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  for (QWidget* row : rows) column->addWidget(row, row == growing ? 1 : 0);
  return whole;
}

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
      files_(new FileMenu(*this, controller_, *scenes_, *charts_)),
      comparison_(new ComparisonBar(controller_)),
      guide_(new GuidePane(controller_, lesson_)),
      parameters_(new ParameterPanel(controller_)),
      source_(new SourcePane(controller_)),
      banner_(new Banner(*scenes_)),
      remembers_(launch.remembers) {
  setWindowTitle("Rotorlab");
  setContextMenuPolicy(Qt::NoContextMenu);
  setAcceptDrops(true);
  addMenusAndBars();
  auto* devices = new DeviceMenu(*this, controller_, *scenes_, launch.mayShare);
  menuBar()->addMenu(devices);
  addHelp();
  setStatusBar(new StatusLine(controller_, scenes_->original()));
  layOut();
  connectScenes();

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
  columns_->restoreState(settings.value("window/columns").toByteArray());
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

void MainWindow::layOut() {
  auto* middle = new QSplitter(Qt::Vertical);
  middle->addWidget(scenes_);
  middle->addWidget(charts_);
  middle->setStretchFactor(0, 1);
  middle->setSizes({500, 140});
  middle->setCollapsible(0, false);
  // Many charts stand in a column beside the scene, and a few in a row under it.
  connect(charts_, &ChartPanel::arranged, middle, [this, middle](bool inColumn) {
    const Qt::Orientation orientation = inColumn ? Qt::Horizontal : Qt::Vertical;
    const bool hadEcg = middle->property("hasEcg").toBool();
    const bool hasEcg = charts_->board().showsEcg();
    if (middle->orientation() == orientation && hadEcg == hasEcg) return;
    middle->setProperty("hasEcg", hasEcg);
    middle->setOrientation(orientation);
    middle->setStretchFactor(1, inColumn ? 1 : 0);
    const int room = inColumn ? middle->width() : middle->height();
    const int usual = inColumn ? room * 2 / 5 : std::max(140, room / (scenes_->isComparing() ? 3 : 5));
    const int share = hasEcg ? room * 47 / 100 : usual;
    middle->setSizes({room - share, share});
  });

  auto* overSource = new QSplitter(Qt::Vertical);
  overSource->addWidget(middle);
  overSource->addWidget(source_);
  overSource->setChildrenCollapsible(false);
  overSource->setSizes({400, 230});
  QWidget* controls = columnOf({tools_->options(), new SolidControls(controller_),
                                new TreeControls(controller_, *source_), comparison_});
  QWidget* timeline = makeTimelineBar();

  columns_ = new QSplitter;
  columns_->setObjectName("columns");
  columns_->addWidget(guide_);
  columns_->addWidget(columnOf({controls, overSource, timeline}, overSource));
  columns_->addWidget(parameters_);
  columns_->setStretchFactor(1, 1);
  columns_->setSizes({236, 500, 300});
  columns_->setCollapsible(1, false);
  for (QSplitter* splitter : {middle, overSource, columns_}) splitter->setHandleWidth(1);
  setCentralWidget(columns_);
  hiddenInPresentation_.insert(hiddenInPresentation_.end(), {controls, timeline, parameters_, statusBar()});
}

void MainWindow::connectScenes() {
  connect(&controller_, &RunController::opened, this, [this](const RunSetup& setup) {
    banner_->hide();
    // Drawing in software takes its time from the solver.
    if (drawsInSoftware_)
      controller_.setFrameInterval(showsSolid(setup.experiment.description()) ? 1.0 / 21 : 1.0 / 31);
    setWindowTitle(qt(setup.base.title.empty() ? setup.base.name : setup.base.title) + " – Rotorlab");
  });
  connect(&controller_, &RunController::noticed, banner_, &Banner::announce);
  for (SceneView* view : scenes_->views()) {
    connect(view, &SceneView::stroked, tools_, &ToolBox::stroke);
    connect(tools_, &ToolBox::brushChanged, view, &SceneView::setBrush);
  }
  connect(guide_, &GuidePane::galleryRequested, files_, &FileMenu::browse);
  // Queued, since a new run's tools and parameters are not there yet.
  connect(&lesson_, &LessonController::changed, this, &MainWindow::showStep, Qt::QueuedConnection);
}

void MainWindow::showStep() {
  for (SceneView* view : scenes_->views()) view->setCues(lesson_.cues());
  for (const char* name : {"next-step", "previous-step"})
    findChild<QAction*>(name)->setEnabled(lesson_.step() != nullptr || !columnsBeforePresentation_.isEmpty());
  setHighlighted(highlighted_, false);
  highlighted_ = parameters_->reveal(lesson_.control());
  for (QAction* action : tools_->actions()) {
    if (lesson_.control().empty() || action->objectName() != qt(lesson_.control())) continue;
    highlighted_ = tools_->widgetForAction(action);
    if (action->isCheckable()) action->trigger();
  }
  setHighlighted(highlighted_, true);
}

void MainWindow::setPresenting(bool isPresenting) {
  if (isPresenting == !columnsBeforePresentation_.isEmpty()) return;
  const QByteArray before =
      std::exchange(columnsBeforePresentation_, isPresenting ? columns_->saveState() : QByteArray());
  for (QWidget* part : hiddenInPresentation_) part->setVisible(!isPresenting);
  // The shortcuts of a hidden menu bar would stop working, so add them to the window too.
  menuBar()->setMaximumHeight(isPresenting ? 0 : QWIDGETSIZE_MAX);
  setWindowState(windowState().setFlag(Qt::WindowFullScreen, isPresenting));

  const QSize room = screen()->size();
  const double magnification = isPresenting ? std::max(1.25, room.height() / 620.0) : 1;
  for (SceneView* view : scenes_->views()) view->setMagnification(magnification);
  QFont large = font();
  large.setPointSizeF(large.pointSizeF() * magnification);
  charts_->setPresenting(isPresenting, large);
  guide_->setPresenting(isPresenting);
  if (isPresenting) {
    columns_->setSizes({room.width() * 28 / 100, width() - room.width() * 28 / 100, 0});
  } else {
    columns_->restoreState(before);
  }

  findChild<QAction*>("present")->setChecked(isPresenting);
  findChild<QAction*>("leave")->setEnabled(isPresenting);
  const auto setKeys = [&](const char* name, const QKeySequence& always, const QKeySequence& presenting) {
    findChild<QAction*>(name)->setShortcuts(isPresenting ? QList{always, presenting} : QList{always});
  };
  setKeys("next-step", Qt::Key_PageDown, Qt::Key_Right);
  setKeys("previous-step", Qt::Key_PageUp, Qt::Key_Left);
  showStep();
  scenes_->original().setFocus();
  if (isPresenting) banner_->announce({"→ or Page Down goes on, ← or Page Up goes back, and Esc leaves."});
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
  if (!event->isAccepted() || !remembers_) return;
  setPresenting(false);
  QSettings settings;
  settings.setValue("window/geometry", saveGeometry());
  settings.setValue("window/columns", columns_->saveState());
  settings.setValue("window/light", theme().isLight);
}

}  // namespace rotorlab
