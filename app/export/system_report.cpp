#include "app/export/system_report.h"

#include <fmt/core.h>
#include <QSysInfo>
#include <thread>

#include "app/export/movie_writer.h"
#include "core/support/platform.h"
#include "core/support/version.h"
#include "gpu/runtime/devices.h"
#include "gpu/runtime/driver_advice.h"

namespace rotorlab {

std::string systemReport(const std::string& openGl) {
  constexpr double gibibyte = 1 << 30;
  const DeviceChoice usual = chooseDevice("auto");
  std::string text;
  const std::vector<DeviceInfo> devices = listDevices();
  for (const DeviceInfo& device : devices) {
    const bool isUsual = !usual.devices.empty() && usual.devices[0].index == device.index;
    const char* kind = device.isGpu ? "gpu" : "cpu";
    text += fmt::format(
        "{:<5} {} ({}{})\n      {}, driver {}\n      {} compute units, {:.1f} GiB, {} precision\n",
        device.index, device.name, device.isAccelerator ? "accelerator" : kind,
        isUsual ? ", the default" : "", device.platform, device.driver, device.computeUnits,
        static_cast<double>(device.memoryBytes) / gibibyte,
        device.hasDouble ? "single and double" : "single");
    if (!device.flaw.empty()) text += fmt::format("      It cannot be used: it {}.\n", device.flaw);
  }
  text += fmt::format("host  The plain solver: double precision, no OpenCL, and much slower{}\n",
                      usual.devices.empty() ? " (the default)" : "");
  std::string advice = usual.devices.empty() ? usual.advice : usual.devices[0].note;
  if (advice.empty()) advice = adviceOnGraphicsDrivers(devices);
  if (!advice.empty()) text += "\n" + advice + "\n";
  text += fmt::format("\nRotorlab {}, with Qt {} and VTK {}\n", programVersion(), qVersion(),
                      ROTORLAB_VTK_VERSION);
  text += fmt::format("System: {}, kernel {}, {}; {} threads, {:.1f} GiB\n",
                      QSysInfo::prettyProductName().toStdString(), QSysInfo::kernelVersion().toStdString(),
                      QSysInfo::currentCpuArchitecture().toStdString(), std::thread::hardware_concurrency(),
                      static_cast<double>(physicalMemoryBytes()) / gibibyte);
  return text + fmt::format("OpenGL: {}\nffmpeg: {}\n", openGl, hasFfmpeg() ? "found" : "missing");
}

}  // namespace rotorlab
