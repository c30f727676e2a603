#pragma once

#include <QMainWindow>
#include <QPointer>

#include "app/window/application.h"
#include "app/window/guide/lesson_controller.h"

class QSplitter;

namespace rotorlab {

class Banner;
class ChartPanel;
class ComparisonBar;
class FileMenu;
class GuidePane;
class ParameterPanel;
class ScenePair;
class SourcePane;
class ToolBox;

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
  void addMenusAndBars();
  void addStudies(QMenu& menu);
  void addViewChoices(QMenu& menu);
  QToolBar* makeTimelineBar();
  void addHelp();
  void layOut();
  void connectScenes();
  void showStep();
  void remember();
  void setPresenting(bool isPresenting);

  RunController controller_;
  LessonController lesson_{controller_};
  ScenePair* scenes_;
  ChartPanel* charts_;
  FileMenu* files_;
  ComparisonBar* comparison_;
  GuidePane* guide_;
  ParameterPanel* parameters_;
  SourcePane* source_;
  Banner* banner_;
  ToolBox* tools_ = nullptr;
  QSplitter* columns_ = nullptr;
  std::vector<QWidget*> hiddenInPresentation_;
  QByteArray columnsBeforePresentation_;
  QPointer<QWidget> highlighted_;
  bool remembers_;
  bool drawsInSoftware_ = false;
};

}  // namespace rotorlab
