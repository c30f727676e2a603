#include "gpu/runtime/driver_advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>
#include <set>

#include "core/support/text.h"
#include "gpu/runtime/opencl.h"

namespace rotorlab {
namespace {

struct Maker {
  const char* pciVendor;
  const char* name;
  const char* remedy;
};

constexpr std::array<Maker, 3> makers = {
    {{"0x10de", "NVIDIA",
      "install the OpenCL part of its driver (on Debian: sudo apt install nvidia-opencl-icd)"},
     {"0x1002", "AMD",
      "install Mesa's rusticl, of Mesa 23.1 or later (on Debian and Ubuntu: sudo apt install "
      "mesa-opencl-icd), "
      "and set RUSTICL_ENABLE=radeonsi"},
     {"0x8086", "Intel",
      "install Intel's driver (on Debian and Ubuntu: sudo apt install intel-opencl-icd), or install "
      "mesa-opencl-icd and set RUSTICL_ENABLE=iris"}}};

std::set<std::string> vendorsIn(const std::filesystem::path& cards) {
  std::set<std::string> vendors;
  std::error_code none;
  for (const auto& card : std::filesystem::directory_iterator(cards, none)) {
    std::string vendor;
    if (std::ifstream(card.path() / "device/vendor") >> vendor) vendors.insert(vendor);
  }
  return vendors;
}

}  // namespace

std::string adviceOnGraphicsDrivers(const std::vector<DeviceInfo>& devices,
                                    const std::filesystem::path& cards) {
  const std::set<std::string> present = vendorsIn(cards);
  std::vector<std::string> sentences;
  for (const Maker& maker : makers) {
    const auto isServed = [&](const DeviceInfo& device) {
      return device.isGpu && device.flaw.empty() &&
             (device.platform + device.name).find(maker.name) != std::string::npos;
    };
    if (!present.contains(maker.pciVendor) || std::ranges::any_of(devices, isServed)) continue;
    sentences.push_back(
        fmt::format("This computer's {} graphics have no usable OpenCL driver. To compute on them, {}.",
                    maker.name, maker.remedy));
  }
  return join(sentences, " ");
}

std::string adviceWithoutDevices() {
  std::vector<std::string> names;
  std::ranges::transform(allPlatforms(), std::back_inserter(names),
                         [](const cl::Platform& platform) { return platform.getInfo<CL_PLATFORM_NAME>(); });
  const std::string cause = names.empty()
                                ? "No OpenCL driver is installed"
                                : fmt::format("The OpenCL driver '{}' has no device", join(names, "' or '"));
  const bool hasPocl = std::ranges::count(names, "Portable Computing Language") > 0;
  return cause + ", so the much slower host solver is used. " +
         (hasPocl ? "PoCL (pocl-opencl-icd) is installed: check POCL_DEVICES, and that POCL_CACHE_DIR or "
                    "TMPDIR can be written."
                  : "Install your graphics card's OpenCL driver, or PoCL for the processor (on Debian and "
                    "Ubuntu: sudo apt install pocl-opencl-icd).");
}

}  // namespace rotorlab
