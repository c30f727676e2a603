#pragma once

#include <QMainWindow>
#include <QPointer>

#include "app/window/application.h"
#include "app/window/guide/lesson_controller.h"

namespace rotorlab {

class Banner;
class ChartPanel;
class ComparisonBar;
class FileMenu;
class GuidePane;
class LessonEditor;
class ParameterPanel;
class PlayBar;
class QuickControls;
class ScenePair;
class SourcePane;
class ToolBox;
class WindowLayout;

/// Lays out the parts and connects them to one controller.
class MainWindow : public QMainWindow {
  Q_OBJECT
 public:
  explicit MainWindow(const Launch& launch);

  RunController& controller() { return controller_; }
  LessonController& lesson() { return lesson_; }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  /// Returns the bars.
  std::vector<QWidget*> addMenusAndBars();
  void addLessonMenu();
  void addStudies(QMenu& menu);
  void addViewChoices(QMenu& menu);
  QToolBar* makeTimelineBar();
  void addHelp();
  void layOut(std::vector<QWidget*> bars);
  void followLayout();
  void keepFocusOnScene();
  void connectScenes();
  void showTitle();
  void showStep();
  void highlightControl();
  void remember();

  RunController controller_;
  LessonController lesson_{controller_};
  ScenePair* scenes_;
  ChartPanel* charts_;
  FileMenu* files_;
  ComparisonBar* comparison_;
  GuidePane* guide_;
  QuickControls* quick_;
  LessonEditor* editor_;
  ParameterPanel* parameters_;
  SourcePane* source_;
  Banner* banner_;
  ToolBox* tools_ = nullptr;
  PlayBar* playBar_ = nullptr;
  WindowLayout* layout_ = nullptr;
  QPointer<QWidget> highlighted_;
  bool remembers_;
  bool drawsInSoftware_ = false;
};

}  // namespace rotorlab
