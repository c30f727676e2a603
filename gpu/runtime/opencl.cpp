#include "gpu/runtime/opencl.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/errors.h"
#include "gpu/runtime/pocl_cache.h"

namespace rotorlab {

void check(cl_int status, std::string_view doing) {
  if (status == CL_SUCCESS) return;
  const bool outOfMemory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
                           status == CL_INVALID_BUFFER_SIZE || status == CL_OUT_OF_RESOURCES;
  throw RunError(fmt::format("{} failed with OpenCL error {}. {}", doing, status,
                             outOfMemory
                                 ? "The device may be out of memory: try fewer nodes, or another device."
                                 : "Try another device."));
}

cl::Buffer allocate(const cl::CommandQueue& queue, std::size_t bytes) {
  constexpr double mebibyte = 1 << 20;
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, bytes, nullptr, &status);
  if (status == CL_SUCCESS) return buffer;
  const cl::Device device = queue.getInfo<CL_QUEUE_DEVICE>();
  check(status,
        fmt::format("Allocating {:.1f} MiB on a device with {:.0f} MiB, at most {:.0f} in one buffer,",
                    static_cast<double>(bytes) / mebibyte,
                    static_cast<double>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()) / mebibyte,
                    static_cast<double>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()) / mebibyte));
  return buffer;
}

std::vector<cl::Platform> allPlatforms() {
  preparePoclCache();
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  return platforms;
}

std::vector<cl::Device> allDevices() {
  std::vector<cl::Device> devices;
  for (const cl::Platform& platform : allPlatforms()) {
    std::vector<cl::Device> own;
    if (platform.getDevices(CL_DEVICE_TYPE_ALL, &own) == CL_SUCCESS)
      devices.insert(devices.end(), own.begin(), own.end());
  }
  return devices;
}

Reals::Reals(bool doublePrecision, std::span<const double> values) {
  bytes.reserve(values.size_bytes());
  const auto append = [this](auto value) {
    std::ranges::copy(std::as_bytes(std::span(&value, 1)), std::back_inserter(bytes));
  };
  for (const double value : values) doublePrecision ? append(value) : append(static_cast<float>(value));
}

Kernel::Kernel(const cl::Program& program, const char* name) : name_(name) {
  cl_int status = CL_SUCCESS;
  kernel_ = cl::Kernel(program, name, &status);
  check(status, name_);
}

std::size_t Kernel::largestGroup(const cl::Device& device) const {
  if (largestGroup_ == 0) largestGroup_ = kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
  return largestGroup_;
}

}  // namespace rotorlab
