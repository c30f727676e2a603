#pragma once

#include <array>
#include <cstdint>

namespace rotorlab {

using Words = std::array<std::uint32_t, 4>;

inline std::uint32_t lowOf(std::uint64_t value) {
  return static_cast<std::uint32_t>(value);
}
inline std::uint32_t highOf(std::uint64_t value) {
  return static_cast<std::uint32_t>(value >> 32);
}

/// Philox4x32-10 (Salmon et al. 2011): random numbers that depend on a counter and a key, and never on where
/// or when they are computed. The kernels have the same in philox.cl.
inline Words philox(Words counter, std::array<std::uint32_t, 2> key) {
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t p = std::uint64_t{0xD2511F53} * counter[0];
    const std::uint64_t q = std::uint64_t{0xCD9E8D57} * counter[2];
    counter = {highOf(q) ^ counter[1] ^ key[0], lowOf(q), highOf(p) ^ counter[3] ^ key[1], lowOf(p)};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  return counter;
}

}  // namespace rotorlab
