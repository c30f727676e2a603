#pragma once

#include <limits>
#include <numeric>
#include <span>

#include "core/cardiac/measure/instrument.h"
#include "gpu/runtime/opencl.h"

namespace rotorlab {

/// The counters that kernels fill in at the end of a tick; see tallies.cl.
struct Tallies {
  static constexpr std::size_t count = 256;

  /// How many tips a tick has room for.
  static int tipRoomFor(const Grid& grid) {
    return static_cast<int>(std::clamp<std::size_t>(grid.nodeAt(0, 0, 1) / 256, 256, 4096));
  }
  static Tip tipOf(cl_float4 tip) { return {tip.s[0], tip.s[1], static_cast<int>(tip.s[2]), tip.s[3]}; }

  std::span<const cl_int> values;

  int tips() const { return values[0]; }
  /// The lowest number of a node whose potential has left all bounds.
  std::optional<int> blownUp() const {
    return values[1] == 0 ? std::nullopt : std::optional(std::numeric_limits<cl_int>::max() - values[1]);
  }
  std::size_t excitedNodes() const {
    return static_cast<std::size_t>(std::reduce(values.begin() + 2, values.end()));
  }
};

}  // namespace rotorlab
