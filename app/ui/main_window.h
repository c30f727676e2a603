#pragma once

#include <QMainWindow>

#include "app/ui/application.h"
#include "app/ui/session.h"

namespace rotorlab {

class FileMenu;
class SceneView;
class ToolBox;

/// Lays out the parts and connects them to one session.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(const Launch& launch);

  Session& session() { return session_; }

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  ToolBox* addBars();
  void addHelp();
  void layOut(const ToolBox& tools);
  void connectScene(ToolBox& tools);

  Session session_;
  SceneView* scene_;
  FileMenu* files_;
  bool drawsInSoftware_ = false;
};

}  // namespace rotorlab
