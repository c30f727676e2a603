#include <QMenuBar>
#include <QMessageBox>

#include <QApplication>
#include <QClipboard>
#include <QGuiApplication>
#include <QToolButton>
#include "app/export/system_report.h"
#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "app/render/gl/gl_context.h"
#include "app/window/common/actions.h"
#include "app/window/guide/guide_pane.h"
#include "app/window/guide/lesson_editor.h"
#include "app/window/main_window.h"
#include "app/window/menus/file_menu.h"
#include "app/window/menus/manual.h"
#include "app/window/menus/study_dialog.h"
#include "app/window/parameters/comparison_bar.h"
#include "app/window/scene/scene_pair.h"
#include "app/window/source/source_pane.h"
#include "app/window/status/banner.h"
#include "app/window/tools/tool_box.h"
#include "app/window/transport/timeline_slider.h"
#include "app/window/transport/transport_bar.h"
#include "app/window/view/view_bar.h"
#include "app/window/window_layout.h"
#include "core/support/resources.h"
#include "core/support/version.h"
#include "lib/catalog/simulations.h"
#include "lib/view/camera_path.h"

namespace rotorlab {

std::vector<QWidget*> MainWindow::addMenusAndBars() {
  menuBar()->addMenu(files_);
  QMenu* edit = menuBar()->addMenu("&Edit");
  QAction* undo =
      makeAction(*this, {"undo", "Undo", "Take back what you did last, and go to that moment.", "Ctrl+Z"},
                 [this] { editor_->isAncestorOf(focusWidget()) ? editor_->undo() : controller_.undo(); });
  QAction* redo = makeAction(*this, {"redo", "Redo", "Do it again.", "Ctrl+Shift+Z"}, [this] {
    editor_->isAncestorOf(focusWidget()) ? editor_->redo() : controller_.redo();
  });
  edit->addActions({undo, redo});
  connect(&controller_, &RunController::timelineChanged, this, [this, undo, redo] {
    undo->setEnabled(controller_.timeline().canUndo || (editor_->isVisible() && editor_->canUndo()));
    redo->setEnabled(controller_.timeline().canRedo || editor_->isVisible());
  });

  QMenu* run = menuBar()->addMenu("&Run");
  auto* transport = new TransportBar(controller_, *run);
  QAction* compare = makeAction(*this,
                                {"compare", "Side by Side",
                                 "Copy the run, change one parameter in the copy, and watch both.", "Ctrl+B"},
                                [this] { comparison_->toggle(); });
  compare->setCheckable(true);
  connect(&controller_, &RunController::timelineChanged, this,
          [this, compare] { compare->setChecked(controller_.compared().has_value()); });
  run->addSeparator();
  run->addAction(compare);
  addLessonMenu();

  tools_ = new ToolBox(controller_, lesson_, *menuBar()->addMenu("&Tools"));
  addStudies(*menuBar()->addMenu("&Measure"));
  QMenu* viewMenu = menuBar()->addMenu("&View");
  auto* view = new ViewBar(controller_, scenes_->original(), *viewMenu);
  addViewChoices(*viewMenu);
  QMenu* shown = viewMenu->addMenu("Show");
  connect(shown, &QMenu::aboutToShow, this, [this, shown] { charts_->fillMenu(*shown); });
  for (QToolBar* bar : std::initializer_list<QToolBar*>{transport, tools_, view}) {
    bar->setMovable(false);
    bar->setIconSize({18, 18});
    addToolBar(bar);
  }
  return {transport, tools_, view};
}

void MainWindow::addLessonMenu() {
  QMenu* menu = menuBar()->addMenu("&Lesson");
  QAction* edit = makeAction(*this, {"edit-lesson", "Write a Lesson", "", "Ctrl+T"}, [this] {
    layout_->setEditing(!layout_->isEditing());
    if (layout_->isEditing()) controller_.setPlaying(false);
  });
  edit->setCheckable(true);
  QAction* add = makeAction(*this, {"new-step", "Add Step", "", "Ctrl+Return"}, [this] {
    layout_->setEditing(true);
    if (controller_.current() != nullptr && !controller_.isPreparing()) editor_->addStep();
  });
  // Without a lesson, the keys of a presentation remote play and reset.
  QAction* next = makeAction(*this, {"next-step", "Next Step", "", "PgDown"}, [this] {
    lesson_.step() != nullptr ? guide_->goOn() : controller_.setPlaying(!controller_.state().playing);
  });
  QAction* previous = makeAction(*this, {"previous-step", "Previous Step", "", "PgUp"}, [this] {
    lesson_.step() != nullptr ? lesson_.back() : controller_.reset();
  });
  menu->addActions({edit, add});
  menu->addSeparator();
  menu->addActions({next, previous});
}

void MainWindow::addStudies(QMenu& menu) {
  connect(&controller_, &RunController::opened, this, [this, &menu](const RunSetup& setup) {
    menu.clear();
    const Description& description = setup.experiment.description();
    for (std::size_t index = 0; index < description.fields().size(); ++index) {
      if (description.fields()[index].needs.empty()) continue;
      menu.addAction(makeAction(
          menu, {"map-" + description.fields()[index].key, "Map of " + description.fields()[index].label},
          [this, index] {
            controller_.changeView([index](View& view) {
              view.field = index;
              view.range = {};
            });
          }));
    }
    menu.addSeparator();
    for (const Study& study : setup.experiment.problem->studies())
      menu.addAction(makeAction(menu, {"study-" + study.name, study.label + "…"}, [this, study] {
        (new StudyDialog(*this, controller_, *files_, study))->show();
      }));
    menu.menuAction()->setVisible(menu.actions().size() > 1);
  });
}

void MainWindow::addViewChoices(QMenu& menu) {
  menu.addSeparator();
  QAction* simple = makeAction(*this, {"simple", "Simple View", "", "Ctrl+U"},
                               [this] { layout_->setSimple(!layout_->isSimple()); });
  simple->setCheckable(true);
  menu.addAction(simple);
  QAction* editor = makeAction(*this, {"editor", "Edit Equations", "", "Ctrl+E"},
                               [this] { source_->setVisible(source_->isHidden()); });
  editor->setCheckable(true);
  menu.addAction(editor);
  connect(source_, &SourcePane::shown, editor, &QAction::setChecked);
  connect(&controller_, &RunController::opened, editor, [editor](const RunSetup& setup) {
    editor->setEnabled(setup.experiment.description().find<SourceOutput>() != nullptr);
  });
  menu.addAction(makeAction(*this, {"keyframe", "Add Camera Keyframe", "", "K"}, [this] {
    const RunSetup* setup = controller_.current();
    if (setup == nullptr) return;
    const double now = controller_.timeline().now;
    std::vector<Keyframe> keyframes = setup->keyframes;
    std::erase_if(keyframes, [now](const Keyframe& keyframe) { return keyframe.time == now; });
    keyframes.push_back(keyframeOf(setup->view, setup->experiment.description(), now));
    controller_.setKeyframes(keyframes);
    emit controller_.noticed(
        {"A movie's camera will be here at this moment. Go to another, move the camera, and add one more."});
  }));
  menu.addAction(
      makeAction(*this, {"no-keyframes", "Remove Keyframes"}, [this] { controller_.setKeyframes({}); }));
  menu.addSeparator();
  QAction* light = makeAction(*this, {"light", "Light Theme", "", "Ctrl+L"}, [this] {
    chooseTheme(!theme().isLight);
    applyTheme();
    for (SceneView* scene : scenes_->views()) scene->update();
  });
  QAction* present =
      makeAction(*this, {"present", "Present", "Full screen and large type, for a projector.", "F5"}, [this] {
        layout_->setPresenting(!layout_->isPresenting());
        banner_->announce({layout_->isPresenting()
                               ? "→ or Page Down goes on, ← or Page Up goes back, and Esc leaves."
                               : ""});
      });
  for (QAction* action : {light, present}) action->setCheckable(true);
  menu.addActions({light, present, makeAction(*this, {"full-screen", "Full Screen", "", "F11"}, [this] {
                     setWindowState(windowState() ^ Qt::WindowFullScreen);
                   })});
  QAction* leave = makeAction(*this, {"leave", "Leave the Presentation", "", "Esc"},
                              [this] { layout_->setPresenting(false); });
  leave->setEnabled(false);
  addAction(leave);
}

QToolBar* MainWindow::makeTimelineBar() {
  auto* bar = new QToolBar("Timeline");
  bar->setObjectName("timeline-bar");
  bar->setIconSize({18, 18});
  bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  bar->addActions({findChild<QAction*>("undo"), findChild<QAction*>("redo")});
  bar->addWidget(new TimelineSlider(controller_));
  bar->addActions({findChild<QAction*>("compare"), findChild<QAction*>("present")});
  return bar;
}

void MainWindow::addHelp() {
  QMenu* help = menuBar()->addMenu("&Help");
  help->addAction(makeAction(*this, {"manual", "Manual"}, [this] {
    try {
      (new ManualDialog(*this))->show();
    } catch (const RunError& error) {
      banner_->announce({error.what(), true});
    }
  }));
  help->addAction(makeAction(*this, {"help", "Mouse and Keys", "", "F1"}, [this] {
    QMessageBox::about(this, "Mouse and Keys", qt(resource("resources/help.html")));
  }));
  help->addAction(makeAction(*this, {"report", "Report a Problem"}, [this] {
    SceneView& scene = scenes_->original();
    scene.makeCurrent();
    std::string report =
        systemReport(describeOpenGl() + " (" + QGuiApplication::platformName().toStdString() + ")");
    if (const RunSetup* setup = controller_.current())
      report += "Running: " + setup->base.name + " on " + nameOf(setup->device, setup->experiment) +
                (scene.isShared() ? ", with shared buffers\n" : ", with copied buffers\n");
    QGuiApplication::clipboard()->setText(qt(report));
    QMessageBox::about(this, "Report",
                       "<p>This is now on the clipboard. Send it with your saved scenario.</p><pre>" +
                           qt(report).toHtmlEscaped() + "</pre>");
  }));
  help->addAction(makeAction(*this, {"about", "About Rotorlab"}, [this] {
    QMessageBox::about(this, "About Rotorlab",
                       qt("<h3>Rotorlab " + programVersion() +
                          "</h3><p>Live simulations on the graphics card.</p><p>Free software under the GNU "
                          "General Public License, version 3. It is not a medical device.</p>"));
  }));
}

}  // namespace rotorlab
