#include "app/window/menus/device_menu.h"

#include <QActionGroup>

#include "app/render/gl/gl_context.h"
#include "app/window/common/actions.h"
#include "app/window/scene/scene_pair.h"

namespace rotorlab {

DeviceMenu::DeviceMenu(QWidget& window, RunController& controller, ScenePair& scenes, bool mayShare)
    : QMenu("&Device", &window), controller_(&controller) {
  SceneView& scene = scenes.original();
  setToolTipsVisible(true);
  auto* group = new QActionGroup(this);
  const auto add = [&](const std::string& label, const std::vector<DeviceInfo>& devices) {
    const std::string name = "device-" + requestFor(devices);
    QAction* action = makeAction(*group, {name, label, "The scenario starts again on this device."},
                                 [this, &scene, devices] {
                                   scene.makeCurrent();
                                   use(devices);
                                 });
    action->setCheckable(true);
    addAction(action);
    connect(this, &QMenu::aboutToShow, action, [this, action, devices] {
      const RunSetup* setup = controller_->current();
      if (setup == nullptr) return;
      action->setChecked(requestFor(membersOf(setup->device)) == requestFor(devices));
    });
    return action;
  };
  std::vector<DeviceInfo> all = listDevices();
  for (const DeviceInfo& device : all) {
    const char* kind = device.isGpu ? "GPU: " : "CPU: ";
    QAction* action = add((device.isAccelerator ? "Accelerator: " : kind) + device.name, {device});
    action->setEnabled(device.flaw.empty());
    if (!device.flaw.empty()) action->setToolTip(QString::fromStdString("It " + device.flaw + "."));
  }
  std::erase_if(all, [](const DeviceInfo& device) { return device.isAccelerator || !device.flaw.empty(); });
  if (all.size() > 1) add("All of them together (cardiac tissue only)", all);
  add("Host solver (no OpenCL; slow)", {});

  addSeparator();
  sharing_ = makeAction(*this,
                        {"share", "Share Buffers with OpenGL",
                         "Where the drivers allow it, frames never leave the graphics card."},
                        [] {});
  sharing_->setCheckable(true);
  sharing_->setChecked(mayShare);
  addAction(sharing_);
  for (SceneView* view : scenes.views()) {
    view->allowSharing(mayShare);
    connect(sharing_, &QAction::toggled, view, &SceneView::allowSharing);
  }
  connect(sharing_, &QAction::toggled, this, [this](bool isOn) {
    if (isOn && openedWithoutSharing_)
      emit controller_->noticed({"The device was opened without sharing. Choose it again under Device."});
  });
}

void DeviceMenu::use(const std::vector<DeviceInfo>& devices) {
  try {
    openedWithoutSharing_ = !sharing_->isChecked() && !devices.empty();
    controller_->useDevice(openDevices(devices, sharing_->isChecked() ? currentGlContext() : std::nullopt));
  } catch (const RunError& error) {
    emit controller_->noticed({error.what(), true});
  }
}

}  // namespace rotorlab
