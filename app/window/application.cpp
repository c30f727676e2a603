#include "app/window/application.h"

#include <QApplication>
#include <QOpenGLContext>
#include <array>
#include <clocale>
#include <cstdio>
#include <cstdlib>

#include <QLoggingCategory>
#include "app/qt/theme.h"
#include "app/window/main_window.h"
#include "core/support/platform.h"

namespace rotorlab {

void requestOpenGl() {
  QCoreApplication::setOrganizationName("rotorlab");
  QCoreApplication::setApplicationName("rotorlab");
  QGuiApplication::setDesktopFileName("rotorlab");
  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);
  format.setVersion(3, 3);
  format.setProfile(QSurfaceFormat::CoreProfile);
  QSurfaceFormat::setDefaultFormat(format);
  QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
}

namespace {

/// Qt keeps the arguments for as long as it lives.
struct Widgets {
  /// With no name of a platform, Qt chooses.
  explicit Widgets(const std::string& platform)
      : words{"rotorlab", "-platform", platform},
        count(platform.empty() ? 1 : 3),
        application(count, arguments.data()) {
    // Qt has just adopted the user's locale, and the drivers' compilers expect decimal points.
    std::setlocale(LC_NUMERIC, "C");  // NOLINT(concurrency-mt-unsafe): no other thread of ours runs yet.
    applyTheme();
  }

  std::array<std::string, 3> words;
  std::array<char*, 4> arguments = {words[0].data(), words[1].data(), words[2].data(), nullptr};
  int count;
  QApplication application;
};

/// Qt aborts if it cannot reach the display, and nothing can catch that. This leaves with the remedy first.
void leaveIfFatal(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
  if (type != QtFatalMsg) {
    std::fputs(qPrintable(message + "\n"), stderr);
    return;
  }
  std::fputs(
      "rotorlab: The window cannot reach the display. Check DISPLAY or WAYLAND_DISPLAY. Under Wayland, "
      "install "
      "Qt's plugin (on Debian and Ubuntu: sudo apt install qt6-wayland). The commands run, image and movie "
      "need "
      "no display.\n",
      stderr);
  std::_Exit(1);
}

std::shared_ptr<Widgets> widgetsOnTheDisplay() {
  // Qt would try X11 on some desktops even if there is no X server.
  const bool hasOnlyWayland = !environmentVariable("DISPLAY") && !environmentVariable("QT_QPA_PLATFORM");
  const QtMessageHandler usual = qInstallMessageHandler(leaveIfFatal);
  auto widgets = std::make_shared<Widgets>(hasOnlyWayland ? "wayland" : "");
  qInstallMessageHandler(usual);
  return widgets;
}

}  // namespace

std::shared_ptr<void> startWidgets() {
  if (!hasDisplay())
    throw RunError(
        "There is no display for the window. The commands run, image and movie need none; see 'rotorlab "
        "--help'.");
  if (QCoreApplication::instance() != nullptr) return nullptr;
  requestOpenGl();
  auto widgets = widgetsOnTheDisplay();
  if (QOpenGLContext trial; !trial.create() || trial.format().version() < qMakePair(3, 3))
    throw RunError(
        "This display has no OpenGL 3.3. Update your graphics driver. The commands run, image and movie need "
        "no display.");
  return widgets;
}

std::shared_ptr<void> startWidgetsWithoutDisplay() {
  if (QCoreApplication::instance() != nullptr) return nullptr;
  QLoggingCategory::setFilterRules("*.warning=false");
  return std::make_shared<Widgets>("offscreen");
}

void runWindow(const Launch& launch) {
  const std::shared_ptr<void> widgets = startWidgets();
  MainWindow window(launch);
  window.show();
  QApplication::exec();
}

}  // namespace rotorlab
