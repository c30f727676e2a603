#include "gpu/runtime/devices.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/errors.h"
#include "core/support/text.h"
#include "gpu/runtime/opencl.h"

namespace rotorlab {
namespace {

std::optional<DeviceInfo> strongest(const std::vector<DeviceInfo>& devices, bool gpu) {
  std::optional<DeviceInfo> best;
  for (const DeviceInfo& device : devices) {
    // Graphics built into a processor can report many small units, so a card of its own comes first.
    const auto rank = [](const DeviceInfo& info) { return std::pair(info.hasOwnMemory, info.computeUnits); };
    if (device.isGpu == gpu && (!best || rank(device) > rank(*best))) best = device;
  }
  return best;
}

}  // namespace

std::vector<DeviceInfo> listDevices() {
  std::vector<DeviceInfo> result;
  for (const cl::Device& device : allDevices()) {
    result.push_back(
        {.index = result.size(),
         .name = std::string(trim(device.getInfo<CL_DEVICE_NAME>())),
         .platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
         .driver = device.getInfo<CL_DRIVER_VERSION>(),
         .isGpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0,
         .hasDouble = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0,
         .hasOwnMemory = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() == CL_FALSE,
         .advertisesSharing =
             device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_gl_sharing") != std::string::npos,
         .computeUnits = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
         .memoryBytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()});
  }
  return result;
}

std::string adviceWithoutDevices() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  const std::string cause = platforms.empty() ? "No OpenCL driver is installed"
                                              : fmt::format("The OpenCL driver '{}' has no device",
                                                            platforms[0].getInfo<CL_PLATFORM_NAME>());
  return cause +
         ", so the much slower host solver is used. Install your graphics card's OpenCL driver, or PoCL for "
         "the processor (on Debian and Ubuntu: sudo apt install pocl-opencl-icd).";
}

DeviceChoice chooseDevice(const std::string& request) {
  const std::string word = lowerCase(trim(request));
  if (word == "host") return {};
  const std::vector<DeviceInfo> devices = listDevices();
  if (word == "auto" || word == "gpu" || word == "cpu") {
    if (devices.empty()) return {.advice = adviceWithoutDevices()};
    std::optional<DeviceInfo> device = strongest(devices, word != "cpu");
    if (!device && word == "auto") device = strongest(devices, false);
    if (device) return {device};
  } else if (word.empty() || word.find_first_not_of("0123456789") != std::string::npos) {
    throw InputError("--device",
                     fmt::format("'{}' is not a device. It takes gpu, cpu, host, or a number from "
                                 "'rotorlab devices'.",
                                 request));
  }
  std::string present;
  for (const DeviceInfo& device : devices) {
    if (word == std::to_string(device.index)) return {device};
    present += fmt::format("{} ({}, {}), ", device.index, device.isGpu ? "gpu" : "cpu", device.name);
  }
  throw InputError("--device",
                   fmt::format("there is no OpenCL device '{}'. The choices are {}host.", request, present));
}

}  // namespace rotorlab
