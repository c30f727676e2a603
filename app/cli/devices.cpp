#include <fmt/core.h>

#include "app/cli/commands.h"

namespace rotorlab {

void devicesCommand(const Options& /*options*/) {
  constexpr double gibibyte = 1 << 30;
  const DeviceChoice usual = chooseDevice("auto");
  for (const DeviceInfo& device : listDevices()) {
    const bool isUsual = usual.devices.at(0).index == device.index;
    fmt::print("{:<5} {} ({}{})\n", device.index, device.name, device.isGpu ? "gpu" : "cpu",
               isUsual ? ", the default" : "");
    fmt::print("      {}, driver {}\n", device.platform, device.driver);
    fmt::print("      {} compute units, {:.1f} GiB, {} precision\n", device.computeUnits,
               static_cast<double>(device.memoryBytes) / gibibyte,
               device.hasDouble ? "single and double" : "single");
  }
  fmt::print("host  The plain solver: double precision, no OpenCL, and much slower{}\n",
             usual.devices.empty() ? " (the default)" : "");
  if (!usual.advice.empty()) fmt::print("\n{}\n", usual.advice);
}

}  // namespace rotorlab
