// Preloaded into the program, this makes one call fail. ROTORLAB_FAULT is its kind, and ROTORLAB_FAULT_AFTER
// the number of such calls that succeed first. ROTORLAB_CLAIM makes the first device pose as another kind.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): nothing sets variables.
bool strikes(std::string_view kind) {
  static std::atomic<long> calls = 0;
  const char* wanted = std::getenv("ROTORLAB_FAULT");
  const char* after = std::getenv("ROTORLAB_FAULT_AFTER");
  return wanted != nullptr && kind == wanted && calls++ >= (after == nullptr ? 0 : std::atol(after));
}

std::string_view claim() {
  const char* kind = std::getenv("ROTORLAB_CLAIM");
  return kind == nullptr ? "" : kind;
}
// NOLINTEND(concurrency-mt-unsafe)

template <typename Function>
Function* genuine(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

std::atomic<bool> deviceIsLost = false;

/// Devices are listed in order, so the first that is asked about is the first of the list.
bool poses(cl_device_id device) {
  static const auto* const first = device;
  return !claim().empty() && device == first;
}

/// LLVM's handler would return from a signal that no faulty instruction raises again.
void crash() {
  std::signal(SIGSEGV, SIG_DFL);
  std::raise(SIGSEGV);
}

cl_int answer(const void* bytes, size_t length, void* value, size_t* needed) {
  if (needed != nullptr) *needed = length;
  if (value != nullptr) std::memcpy(value, bytes, length);
  return CL_SUCCESS;
}

/// Empty if the device's own answer stands.
std::string claimedText(cl_device_info what) {
  if (what == CL_DEVICE_NAME) return std::string(claim());
  if (what == CL_DEVICE_VERSION && claim() == "old-gpu") return "OpenCL 1.1 Mesa 22.3.6";
  return what == CL_DEVICE_EXTENSIONS && claim().ends_with("sharing-gpu") ? "cl_khr_gl_sharing" : "";
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void* value, size_t* needed) {
  if (poses(device)) {
    const cl_device_type type = claim() == "accelerator" ? CL_DEVICE_TYPE_ACCELERATOR : CL_DEVICE_TYPE_GPU;
    const cl_device_fp_config noDoubles = 0;
    const std::string text = claimedText(what);
    if (what == CL_DEVICE_TYPE) return answer(&type, sizeof(type), value, needed);
    if (what == CL_DEVICE_DOUBLE_FP_CONFIG) return answer(&noDoubles, sizeof(noDoubles), value, needed);
    if (!text.empty()) return answer(text.c_str(), text.size() + 1, value, needed);
  }
  const cl_int status = genuine(clGetDeviceInfo, "clGetDeviceInfo")(device, what, size, value, needed);
  if (what == CL_DEVICE_DOUBLE_FP_CONFIG && value != nullptr && strikes("no-double"))
    std::memset(value, 0, size);
  return status;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t size, void* value,
                         size_t* needed) {
  const std::string name = claim().starts_with("intel") ? "Intel(R) OpenCL Graphics" : "NVIDIA CUDA";
  if (what == CL_PLATFORM_NAME && claim().ends_with("sharing-gpu"))
    return answer(name.c_str(), name.size() + 1, value, needed);
  return genuine(clGetPlatformInfo, "clGetPlatformInfo")(platform, what, size, value, needed);
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices,
                           void (*notify)(const char*, const void*, size_t, void*), void* data,
                           cl_int* status) {
  // Only a request to share has more properties than the platform.
  if (!poses(devices[0]) || properties == nullptr || properties[0] == 0 || properties[2] == 0)
    return genuine(clCreateContext, "clCreateContext")(properties, count, devices, notify, data, status);
  if (claim().starts_with("intel")) crash();
  std::fputs("The driver was asked to share.\n", stderr);
  *status = CL_INVALID_OPERATION;
  return nullptr;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void (*notify)(cl_program, void*), void* data) {
  if (count > 0 && poses(devices[0])) {
    if (claim() == "crashing-gpu") crash();
    if (claim() == "refusing-gpu" || claim() == "old-gpu" || claim() == "accelerator")
      return CL_BUILD_PROGRAM_FAILURE;
  }
  return genuine(clBuildProgram, "clBuildProgram")(program, count, devices, options, notify, data);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  if (!strikes("allocation"))
    return genuine(clCreateBuffer, "clCreateBuffer")(context, flags, size, host, status);
  *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                              const cl_event* waits, cl_event* event) {
  static std::atomic<bool> hasInterrupted = false;
  if (strikes("interrupt") && !hasInterrupted.exchange(true)) std::raise(SIGINT);
  if (strikes("kill")) std::raise(SIGKILL);
  if (strikes("lost-device")) deviceIsLost = true;
  if (deviceIsLost) return CL_INVALID_COMMAND_QUEUE;
  return genuine(clEnqueueNDRangeKernel, "clEnqueueNDRangeKernel")(queue, kernel, dimensions, offset, global,
                                                                   local, count, waits, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool waitsForIt, size_t offset,
                           size_t size, void* to, cl_uint count, const cl_event* waits, cl_event* event) {
  if (deviceIsLost) return CL_INVALID_COMMAND_QUEUE;
  return genuine(clEnqueueReadBuffer, "clEnqueueReadBuffer")(queue, buffer, waitsForIt, offset, size, to,
                                                             count, waits, event);
}

extern "C" int rename(const char* from, const char* to) noexcept {
  if (std::string_view(to).ends_with(".h5") && strikes("kill-in-save")) std::raise(SIGKILL);
  return genuine(rename, "rename")(from, to);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
