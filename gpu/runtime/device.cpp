#include "gpu/runtime/device.h"

#include <array>

#include "core/support/text.h"
#include "gpu/runtime/program_cache.h"

namespace rotorlab {

Device::Device(DeviceInfo info, const std::optional<GlContext>& gl,
               std::vector<std::shared_ptr<Device>> partners, std::shared_ptr<Team> team)
    : info_(std::move(info)),
      partners_(std::move(partners)),
      team_(std::move(team)),
      device_(allDevices().at(info_.index)) {
  withGl_ = gl && openWithGl(*gl);
  if (!withGl_) {
    cl_int status = CL_SUCCESS;
    context_ = cl::Context(device_, nullptr, nullptr, nullptr, &status);
    check(status, "Opening " + info_.name);
  }
  displayQueue_ = makeQueue();
}

bool Device::openWithGl(const GlContext& gl) {
  if (!mayShareWith(info_, gl)) return false;
  const auto property = [](const void* pointer) { return reinterpret_cast<cl_context_properties>(pointer); };
  const std::array<cl_context_properties, 7> properties = {
      CL_CONTEXT_PLATFORM,
      property(cl::Platform(device_.getInfo<CL_DEVICE_PLATFORM>())()),
      CL_GL_CONTEXT_KHR,
      property(gl.context),
      gl.binding == GlContext::Binding::Glx ? CL_GLX_DISPLAY_KHR : CL_EGL_DISPLAY_KHR,
      property(gl.display),
      0};
  cl_int status = CL_SUCCESS;
  context_ = cl::Context(device_, properties.data(), nullptr, nullptr, &status);
  return status == CL_SUCCESS;
}

cl::CommandQueue Device::makeQueue() const {
  cl_int status = CL_SUCCESS;
  cl::CommandQueue queue(context_, device_, 0, &status);
  check(status, "Making a command queue");
  return queue;
}

cl::Program Device::program(const std::string& source, const std::string& options) {
  const std::string key =
      Checksum().add(join({info_.platform, info_.name, info_.driver, options, source}, "\n")).hex();
  const std::scoped_lock lock(programsMutex_);
  if (!programs_.contains(key)) programs_[key] = loadOrBuildProgram(context_, device_, key, source, options);
  return programs_[key];
}

std::shared_ptr<Device> openDevices(const std::vector<DeviceInfo>& devices,
                                    const std::optional<GlContext>& gl) {
  if (devices.empty()) return nullptr;
  std::vector<std::shared_ptr<Device>> partners;
  for (const DeviceInfo& info : std::span(devices).subspan(1))
    partners.push_back(std::make_shared<Device>(info, std::nullopt));
  return std::make_shared<Device>(devices[0], gl, partners);
}

std::shared_ptr<Device> openInTeam(const DeviceInfo& device, std::shared_ptr<Team> team) {
  return std::make_shared<Device>(device, std::nullopt, std::vector<std::shared_ptr<Device>>(),
                                  std::move(team));
}

std::vector<DeviceInfo> membersOf(const std::shared_ptr<Device>& device) {
  if (!device) return {};
  std::vector<DeviceInfo> members = {device->info()};
  for (const auto& partner : device->partners()) members.push_back(partner->info());
  return members;
}

}  // namespace rotorlab
