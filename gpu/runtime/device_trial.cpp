#include "gpu/runtime/device_trial.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>

#include "core/support/errors.h"
#include "core/support/helper_program.h"
#include "core/support/platform.h"
#include "core/support/text.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/kernel_source.h"

namespace rotorlab {
namespace {

/// Empty if there is no cache.
std::filesystem::path markOfPass(const DeviceInfo& device) {
  if (cacheFolder().empty()) return {};
  return cacheFolder() / "devices" /
         Checksum().add(device.platform).add(device.name).add(device.driver).hex();
}

}  // namespace

bool passesTrial(const DeviceInfo& device) {
  std::error_code error;
  return std::filesystem::exists(markOfPass(device), error) ||
         !programCrashes({helperProgram("rotorlab-check-device"), std::to_string(device.index)});
}

void runTrial(const DeviceInfo& info) {
  constexpr std::size_t items = 256;
  constexpr std::size_t largestGroup = 64;
  Device device(info, std::nullopt);
  const cl::CommandQueue queue = device.makeQueue();
  Kernel kernel(device.program(kernelFiles({"runtime/arithmetic", "runtime/trial"}),
                               arithmeticOptions(false, KernelShape::Gpu)),
                "tryDevice");
  const Buffer<float> values(queue, items);
  values.clear(queue, 1);
  const Buffer<cl_int> count(queue, 1);
  kernel.launch(queue, items, std::bit_floor(std::min(largestGroup, kernel.largestGroup(device.handle()))),
                values.memory(), count.memory());
  const std::vector<float> results = values.read(queue, items);
  bool isRight = count.read(queue, 1)[0] == cl_int{items};
  for (std::size_t item = 0; item < items; ++item)
    isRight = isRight && std::abs(results[item] - static_cast<float>(1 + (item ^ 1U))) < 0.1F;
  if (!isRight) throw RunError(info.name + " computed wrong numbers.");
  std::error_code error;
  std::filesystem::create_directories(markOfPass(info).parent_path(), error);
  std::ofstream(markOfPass(info)) << info.name << '\n';
}

}  // namespace rotorlab
