#pragma once

#include <cstdint>
#include <random>

namespace rotorlab {

/// Random numbers that are the same with every standard library. The standard's distributions do not promise
/// that.
class Random {
 public:
  explicit Random(double seed) : engine_(static_cast<std::uint64_t>(seed)) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace rotorlab
