#pragma once

#include <QEvent>
#include <QImage>

#include "app/window/main_window.h"
#include "app/window/scene/scene_pair.h"
#include "app/window/scene/scene_view.h"
#include "tests/support/fixtures.h"

namespace rotorlab {

/// Opens the real window and works it with the mouse and the keyboard. Waits throw if they are in vain.
class User {
 public:
  explicit User(const std::string& scenario, const std::string& changes = {}, bool remembers = false);

  MainWindow& window() { return window_; }
  RunController& controller() { return window_.controller(); }
  SceneView& scene() { return find<ScenePair>().original(); }
  double time() { return scene().frame().time; }

  template <typename Part>
  Part& find(const QString& name = {}) {
    Part* part = window_.findChild<Part*>(name);
    if (part == nullptr) throw std::runtime_error("The window has no " + name.toStdString());
    return *part;
  }

  static void waitUntil(const std::function<bool()>& condition);

  /// Until all that was asked for has been done and drawn.
  void settle();

  /// Triggers a button or menu item by its object name.
  void press(const QString& action);
  void type(const QString& key, const QString& text);
  void choose(const QString& list, const QString& entry);
  void click(QPointF position);
  void drag(Point from, Point to, Qt::MouseButton button = Qt::LeftButton);
  void dragPixels(QPointF from, QPointF to);
  void turnWheel(QPointF position, int notches);

  /// Accepts the dialogs that `action` opens, giving `path` to the one that asks for a file.
  void pressAndChoose(const QString& action, const std::string& path);
  /// The same, without waiting for the solver.
  void startAndChoose(const QString& action, const std::string& path);

  /// The colour at a place in the scene's widget, from a grab of the whole window.
  QColor colourAt(QPointF position);

  float valueAt(Point point);
  std::vector<float> values();
  std::string banner();
  std::string status(const QString& label);

 private:
  void sendMouse(QEvent::Type type, QPointF position, Qt::MouseButton button);

  MainWindow window_;
};

}  // namespace rotorlab
