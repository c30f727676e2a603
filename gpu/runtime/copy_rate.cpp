#include <algorithm>

#include "core/support/resources.h"
#include "core/support/stopwatch.h"
#include "gpu/runtime/device.h"

namespace rotorlab {

double measureCopyRate(Device& device, std::size_t bytes) {
  constexpr int rounds = 5;
  constexpr int copiesPerRound = 10;
  const int run = device.info().isGpu ? 1 : 4096;
  const std::size_t items = bytes / (sizeof(cl_float4) * static_cast<std::size_t>(run));
  const cl::CommandQueue queue = device.makeQueue();
  const Buffer<float> from(queue, bytes / sizeof(float));
  const Buffer<float> to(queue, bytes / sizeof(float));
  Kernel copy(device.program(resource("gpu/runtime/copy.cl"), ""), "copy");
  const cl::NDRange group(device.info().isGpu ? std::min<std::size_t>(256, copy.largestGroup(device.handle()))
                                              : 1);
  double best = 0;
  for (int round = 0; round < rounds; ++round) {
    const Stopwatch stopwatch;
    for (int i = 0; i < copiesPerRound; ++i)
      copy.launch(queue, cl::NDRange(items), group, from.memory(), to.memory(), run);
    check(queue.finish(), "Copying");
    best = std::max(best, 2.0 * static_cast<double>(bytes) * copiesPerRound / stopwatch.seconds());
  }
  return best;
}

}  // namespace rotorlab
