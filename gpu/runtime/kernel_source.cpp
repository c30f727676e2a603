#include "gpu/runtime/kernel_source.h"

#include <fmt/core.h>

#include "core/support/errors.h"
#include "core/support/resources.h"
#include "gpu/runtime/device.h"

namespace rotorlab {
namespace {

/// A sentence that offers the first device that is `suited`, or else `otherwise`.
template <typename Suited>
std::string offerOf(const Suited& suited, const std::string& otherwise) {
  for (const DeviceInfo& other : listDevices()) {
    if (other.flaw.empty() && !other.isAccelerator && suited(other))
      return fmt::format(" The {} {} can run it: pass --device {}, or choose it in the window's Device menu.",
                         other.isGpu ? "GPU" : "CPU", other.name, other.index);
  }
  return otherwise;
}

}  // namespace

void requirePrecision(const DeviceInfo& device, bool doublePrecision) {
  if (!doublePrecision || device.hasDouble) return;
  throw InputError(
      device.name + " has no double precision, which this run uses." +
      offerOf([](const DeviceInfo& other) { return other.hasDouble; },
              " The CPU can run it: pass --device host, or for more speed install PoCL (on Debian "
              "and Ubuntu: sudo apt install pocl-opencl-icd) and pass --device cpu."));
}

// Gates decay into subnormal numbers, which are very slow on a CPU.
std::string arithmeticOptions(bool doublePrecision, KernelShape shape) {
  return fmt::format("-w -cl-denorms-are-zero -DDOUBLE_PRECISION={:d} -DLANES={} -DBLOCK={}", doublePrecision,
                     lanesOf(shape), blockOf(shape));
}

std::string kernelFiles(std::initializer_list<const char*> names) {
  std::string text = resource("gpu/runtime/inline.cl");
  for (const char* name : names) text += resource(fmt::format("gpu/{}.cl", name));
  return text;
}

void requireDeviceMemory(const DeviceInfo& device, double bytes, double largestBuffer,
                         const std::string& remedy) {
  constexpr double gibibyte = 1 << 30;
  const auto present = static_cast<double>(device.memoryBytes);
  const auto largest = static_cast<double>(device.largestBufferBytes);
  const auto hasRoom = [&](const DeviceInfo& info) {
    return bytes <= static_cast<double>(info.memoryBytes) &&
           largestBuffer <= static_cast<double>(info.largestBufferBytes);
  };
  if (hasRoom(device)) return;
  throw InputError(
      fmt::format("The run needs {:.2f} GiB, {:.2f} of it in one buffer, and {} has {:.2f} GiB, at most "
                  "{:.2f} in one buffer. {}",
                  bytes / gibibyte, largestBuffer / gibibyte, device.name, present / gibibyte,
                  largest / gibibyte, remedy + offerOf(hasRoom, "")));
}

void requireOneDevice(const Device& device, const std::string& subject) {
  if (device.isAlone()) return;
  throw InputError(subject + " runs on one device. Only cardiac tissue can be split over several.");
}

}  // namespace rotorlab
