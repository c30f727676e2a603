#include "app/ui/device_menu.h"

#include <QActionGroup>

#include "app/scene/gl_context.h"
#include "app/ui/actions.h"
#include "app/ui/scene_view.h"

namespace rotorlab {

DeviceMenu::DeviceMenu(QWidget& window, Session& session, SceneView& scene, bool mayShare)
    : QMenu("&Device", &window), session_(&session) {
  setToolTipsVisible(true);
  auto* group = new QActionGroup(this);
  const auto add = [&](const std::string& label, const std::optional<DeviceInfo>& device) {
    const std::string name = "device-" + (device ? std::to_string(device->index) : "host");
    QAction* action = makeAction(*group, {name, label, "The scenario starts again on this device."},
                                 [this, &scene, device] {
                                   scene.makeCurrent();
                                   use(device);
                                 });
    action->setCheckable(true);
    addAction(action);
    connect(this, &QMenu::aboutToShow, action, [this, action, device] {
      const Opening* opening = session_->current();
      if (opening == nullptr) return;
      action->setChecked(opening->device ? device && device->index == infoOf(*opening->device).index
                                         : !device);
    });
  };
  for (const DeviceInfo& device : listDevices())
    add((device.isGpu ? "GPU: " : "CPU: ") + device.name, device);
  add("Host solver (no OpenCL; slow)", std::nullopt);

  addSeparator();
  QAction* sharing = makeAction(*this,
                                {"share", "Share Textures with OpenGL",
                                 "Where the drivers allow it, frames never leave the graphics card."},
                                [] {});
  sharing->setCheckable(true);
  sharing->setChecked(mayShare);
  addAction(sharing);
  scene.allowSharing(mayShare);
  connect(sharing, &QAction::toggled, &scene, &SceneView::allowSharing);
}

void DeviceMenu::use(const std::optional<DeviceInfo>& device) {
  try {
    session_->useDevice(device ? openDevice(*device, currentGlContext()) : nullptr);
  } catch (const RunError& error) {
    emit session_->noticed({error.what(), true});
  }
}

}  // namespace rotorlab
