#include "tests/app/window/user.h"

#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QTest>
#include <QTimer>

#include "app/qt/qt_text.h"
#include "app/window/status/banner.h"

namespace rotorlab {
namespace {

Launch launchOf(const std::string& name, const std::string& changes, bool remembers) {
  Launch launch{.scenario = loadScenario(name), .device = chooseDevice("auto"), .remembers = remembers};
  changeScenario(launch.scenario, settingsFrom(changes));
  return launch;
}

}  // namespace

User::User(const std::string& scenario, const std::string& changes, bool remembers)
    : window_(launchOf(scenario, changes, remembers)) {
  window_.resize(1366, 738);
  window_.show();
  waitUntil([this] { return scene().frame().field != nullptr; });
  settle();
}

void User::waitUntil(const std::function<bool()>& condition) {
  if (!QTest::qWaitFor(condition, 120'000)) throw std::runtime_error("The wait was in vain.");
}

void User::settle() {
  // The answer to this comes after those to all earlier commands.
  controller().post({});
  bool settled = false;
  const QObject scope;
  QObject::connect(&controller(), &RunController::parametersChanged, &scope, [&] { settled = true; });
  waitUntil([&] {
    return settled && !controller().state().isSeeking &&
           (controller().state().playing || !scene().isAnimating());
  });
  scene().repaint();
}

void User::press(const QString& action) {
  find<QAction>(action).trigger();
  settle();
}

void User::type(const QString& key, const QString& text) {
  auto* field = find<QWidget>(key).findChild<QLineEdit*>();
  field->selectAll();
  QTest::keyClicks(field, text);
  QTest::keyClick(field, Qt::Key_Return);
  settle();
}

/// Through the window, as the window system would, and at positions between logical pixels.
void User::sendMouse(QEvent::Type type, QPointF position, Qt::MouseButton button) {
  const QPointF inWindow = scene().mapTo(&window_, position);
  QMouseEvent event(type, inWindow, inWindow, window_.mapToGlobal(inWindow),
                    type == QEvent::MouseMove ? Qt::NoButton : button,
                    type == QEvent::MouseButtonRelease ? Qt::NoButton : button, Qt::NoModifier);
  QApplication::sendEvent(window_.windowHandle(), &event);
}

void User::click(QPointF position) {
  sendMouse(QEvent::MouseButtonPress, position, Qt::LeftButton);
  sendMouse(QEvent::MouseButtonRelease, position, Qt::LeftButton);
  settle();
}

void User::drag(Point from, Point to, Qt::MouseButton button) {
  const QPointF start = scene().positionOf(from);
  const QPointF end = scene().positionOf(to);
  sendMouse(QEvent::MouseButtonPress, start, button);
  for (const double share : {0.3, 0.7, 1.0})
    sendMouse(QEvent::MouseMove, start + (end - start) * share, button);
  sendMouse(QEvent::MouseButtonRelease, end, button);
  settle();
}

void User::dragPixels(QPointF from, QPointF to) {
  sendMouse(QEvent::MouseButtonPress, from, Qt::LeftButton);
  sendMouse(QEvent::MouseMove, to, Qt::LeftButton);
  sendMouse(QEvent::MouseButtonRelease, to, Qt::LeftButton);
  settle();
}

void User::choose(const QString& list, const QString& entry) {
  auto& named = find<QWidget>(list);
  auto* box = qobject_cast<QComboBox*>(&named);
  if (box == nullptr) box = named.findChild<QComboBox*>();
  box->setCurrentIndex(box->findText(entry) >= 0 ? box->findText(entry) : box->findData(entry));
  emit box->activated(box->currentIndex());
  emit box->textActivated(box->currentText());
  settle();
}

void User::turnWheel(QPointF position, int notches) {
  QWheelEvent event(position, scene().mapToGlobal(position), {}, {0, 120 * notches}, Qt::NoButton,
                    Qt::NoModifier, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&scene(), &event);
  settle();
}

void User::pressAndChoose(const QString& action, const std::string& path) {
  startAndChoose(action, path);
  settle();
}

void User::startAndChoose(const QString& action, const std::string& path) {
  QTimer hand;
  QObject::connect(&hand, &QTimer::timeout, [&] {
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    if (dialog == nullptr) return;
    if (auto* files = qobject_cast<QFileDialog*>(dialog)) {
      files->setOption(QFileDialog::DontConfirmOverwrite);
      files->findChild<QLineEdit*>("fileNameEdit")->setText(qt(path));
    }
    dialog->accept();
  });
  hand.start(20);
  find<QAction>(action).trigger();
}

QColor User::colourAt(QPointF position) {
  QEvent leaving(QEvent::Leave);
  QApplication::sendEvent(&scene(), &leaving);
  return window_.grab().toImage().pixelColor(
      (scene().mapTo(&window_, position) * window_.devicePixelRatioF()).toPoint());
}

float User::valueAt(Point point) {
  const Grid& grid = controller().current()->experiment.description().scene<GridOutput>().grid;
  const auto index = [&](double place) { return static_cast<int>(std::lround(place / grid.spacing)); };
  const Frame& frame = scene().frame();
  const std::size_t place = grid.nodeAt(index(point.x), index(point.y), index(point.z));
  return frame.field->at(frame.solid ? static_cast<std::size_t>(frame.solid->valueIndices->at(place))
                                     : place);
}

std::vector<float> User::values() {
  const std::span<const float> values = scene().frame().field->values();
  return {values.begin(), values.end()};
}

std::string User::banner() {
  return find<Banner>().text().toStdString();
}

std::string User::status(const QString& label) {
  QTest::qWait(250);
  return find<QLabel>(label).text().toStdString();
}

}  // namespace rotorlab
