#include "gpu/runtime/devices.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/text.h"
#include "gpu/runtime/opencl.h"

namespace rotorlab {
namespace {

/// A version is given as in "OpenCL 1.1 Mesa" or "OpenCL C 1.1".
bool isBeforeOneTwo(const std::string& version) {
  const std::size_t digit = version.find_first_of("0123456789");
  return digit != std::string::npos && version.substr(digit, 3) < "1.2";
}

std::string flawOf(const cl::Device& device) {
  for (const std::string& version :
       {device.getInfo<CL_DEVICE_VERSION>(), device.getInfo<CL_DEVICE_OPENCL_C_VERSION>()}) {
    if (isBeforeOneTwo(version)) return fmt::format("has only {}, and the kernels need 1.2", trim(version));
  }
  if (device.getInfo<CL_DEVICE_AVAILABLE>() == CL_FALSE) return "is not available";
  return device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE ? "has no compiler" : "";
}

}  // namespace

std::vector<DeviceInfo> listDevices() {
  constexpr cl_uint intel = 0x8086;
  std::vector<DeviceInfo> result;
  for (const cl::Device& device : allDevices()) {
    const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
    const bool isCpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    result.push_back(
        {.index = result.size(),
         .name = std::string(trim(device.getInfo<CL_DEVICE_NAME>())),
         .platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
         .driver = device.getInfo<CL_DRIVER_VERSION>(),
         .isGpu = !isCpu,
         .hasDouble = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0,
         .hasOwnMemory = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() == CL_FALSE,
         .advertisesSharing =
             device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_gl_sharing") != std::string::npos,
         .computeUnits = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
         .largestGroup = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
         .memoryBytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
         .largestBufferBytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
         .isAccelerator = !isCpu && (type & CL_DEVICE_TYPE_GPU) == 0,
         .isIntelGpu = !isCpu && device.getInfo<CL_DEVICE_VENDOR_ID>() == intel,
         .flaw = flawOf(device),
         .floatLanes = device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>()});
  }
  return result;
}

bool mayShareWith(const DeviceInfo& device, const GlContext& gl) {
  const auto has = [](const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
  };
  // NVIDIA's driver shares under GLX without advertising it, and refuses politely where it cannot.
  if (has(device.platform, "NVIDIA")) return device.advertisesSharing || has(gl.renderer, device.name);
  // Of the others, PoCL accepts the request and crashes later. None shares with a software renderer.
  if (!device.advertisesSharing || !device.isGpu || has(gl.renderer, "llvmpipe") ||
      has(gl.renderer, "softpipe"))
    return false;
  if (!has(device.platform, "Intel")) return true;
  // Since 24.13, Intel's driver calls this function of Mesa without looking whether Mesa has it.
  return has(gl.renderer, "Intel") && gl.hasEglFunction != nullptr &&
         gl.hasEglFunction("eglGLInteropFlushObjectsMESA");
}

std::string requestFor(const std::vector<DeviceInfo>& devices) {
  std::vector<std::string> indices(devices.size());
  std::ranges::transform(devices, indices.begin(),
                         [](const DeviceInfo& device) { return std::to_string(device.index); });
  return devices.empty() ? "host" : join(indices, ",");
}

}  // namespace rotorlab
