#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace rotorlab {

struct DeviceInfo {
  std::size_t index = 0;
  std::string name;
  std::string platform;
  std::string driver;
  bool isGpu = false;
  bool hasDouble = false;
  bool hasOwnMemory = false;
  bool advertisesSharing = false;
  unsigned computeUnits = 0;
  std::size_t memoryBytes = 0;
};

std::vector<DeviceInfo> listDevices();

/// What to install when listDevices() is empty.
std::string adviceWithoutDevices();

struct DeviceChoice {
  std::optional<DeviceInfo> device;  ///< Empty for the host solver.
  std::string advice;                ///< Why the host solver stands in, if it does.
};

/// `request` is "auto", "gpu", "cpu", "host" or an index. Throws InputError if there is no such device.
DeviceChoice chooseDevice(const std::string& request);

/// An OpenGL context with which a device may share textures.
struct GlContext {
  enum class Binding : std::uint8_t { Glx, Egl };

  Binding binding = Binding::Glx;
  void* context = nullptr;
  void* display = nullptr;
  std::string renderer;  ///< GL_RENDERER
};

class Device;

/// With `gl`, which must be current, the device shares with it if the driver allows. Throws RunError.
std::shared_ptr<Device> openDevice(const DeviceInfo& info, const std::optional<GlContext>& gl = {});

const DeviceInfo& infoOf(const Device& device);

/// Bytes read plus bytes written in a second by a kernel that copies `bytes`. Throws RunError.
double measureCopyRate(Device& device, std::size_t bytes);

}  // namespace rotorlab
