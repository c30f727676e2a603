#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <tuple>

#include "core/support/errors.h"
#include "core/support/text.h"
#include "gpu/runtime/device_trial.h"
#include "gpu/runtime/devices.h"
#include "gpu/runtime/driver_advice.h"

namespace rotorlab {
namespace {

/// A discrete card comes before integrated graphics, whatever units those report. On a processor, a driver
/// with doubles is a native one, and the others emulate a graphics card.
std::vector<DeviceInfo> bestFirst(std::vector<DeviceInfo> devices) {
  std::ranges::stable_sort(devices, std::greater(), [](const DeviceInfo& info) {
    return std::tuple(info.isGpu, info.flaw.empty() && !info.isAccelerator,
                      info.isGpu ? info.hasOwnMemory : info.hasDouble, info.multiprocessors());
  });
  return devices;
}

/// Why the device is used only if it is asked for by its number, as a sentence. Empty if it works.
std::string objectionTo(const DeviceInfo& device) {
  std::string cause = device.flaw;
  if (cause.empty() && device.isAccelerator)
    cause = "is an accelerator, for which the kernels are not written";
  if (cause.empty() && device.isGpu && !passesTrial(device))
    cause = fmt::format("failed a trial kernel; --device {} tries it all the same", device.index);
  if (cause.empty()) return {};
  return fmt::format("Device {} ({}, of {}) {}. ", device.index, device.name, device.platform, cause);
}

/// The devices of a kind that work, and the objections to those that were passed over on the way.
DeviceChoice workingDevices(const std::string& kind, const std::vector<DeviceInfo>& devices) {
  DeviceChoice choice;
  for (const DeviceInfo& device : kind == "all" ? devices : bestFirst(devices)) {
    if (kind == (device.isGpu ? "cpu" : "gpu")) continue;
    const std::string objection = objectionTo(device);
    choice.advice += objection;
    if (!objection.empty()) continue;
    choice.devices.push_back(device);
    if (kind != "all") break;
  }
  if (choice.devices.empty() || choice.advice.empty()) return choice;
  const std::string outcome =
      kind == "all" ? "Only the other devices are used. " : choice.devices[0].name + " is used instead. ";
  for (DeviceInfo& device : choice.devices)
    device.note = trim(choice.advice + outcome + adviceOnGraphicsDrivers(devices));
  return {choice.devices};
}

DeviceInfo deviceNamed(const std::string& word, const std::vector<DeviceInfo>& devices) {
  std::string reasons;
  if (word == "gpu" || word == "cpu" || word == "auto") {
    const DeviceChoice choice = workingDevices(word, devices);
    if (!choice.devices.empty()) return choice.devices[0];
    reasons = choice.advice + (word == "gpu" ? adviceOnGraphicsDrivers(devices) : "");
  }
  std::string present;
  for (const DeviceInfo& device : devices) {
    const bool isNamed = word == std::to_string(device.index);
    if (isNamed && device.flaw.empty()) return device;
    if (isNamed) reasons = objectionTo(device);
    if (device.flaw.empty())
      present += fmt::format("{} ({}, {}), ", device.index, device.isGpu ? "gpu" : "cpu", device.name);
  }
  throw InputError("--device", fmt::format("there is no OpenCL device '{}'{}. The choices are {}host.{}",
                                           word, reasons.empty() ? "" : " that works", present,
                                           reasons.empty() ? "" : " " + std::string(trim(reasons))));
}

/// The host solver, in place of devices to which there are these objections.
DeviceChoice hostInstead(const std::string& objections, const std::vector<DeviceInfo>& devices) {
  const std::string advice =
      devices.empty() ? adviceWithoutDevices()
                      : objections +
                            "The much slower host solver is used instead. PoCL runs the kernels on the "
                            "processor (on Debian and Ubuntu: sudo apt install pocl-opencl-icd).";
  return {.advice = std::string(trim(advice + " " + adviceOnGraphicsDrivers(devices)))};
}

}  // namespace

DeviceChoice chooseDevice(const std::string& request) {
  const std::string words = lowerCase(trim(request));
  if (words == "host") return {};
  const std::vector<DeviceInfo> devices = listDevices();
  if (words == "auto" || words == "all" || (devices.empty() && (words == "gpu" || words == "cpu"))) {
    DeviceChoice working = workingDevices(words, devices);
    return working.devices.empty() ? hostInstead(working.advice, devices) : working;
  }
  DeviceChoice choice;
  for (const std::string& word : split(words, ',')) {
    const DeviceInfo device = deviceNamed(std::string(trim(word)), devices);
    if (std::ranges::count(choice.devices, device.index, &DeviceInfo::index) > 0) {
      throw InputError("--device", fmt::format("'{}' names device {} twice.", request, device.index));
    }
    choice.devices.push_back(device);
  }
  return choice;
}

}  // namespace rotorlab
