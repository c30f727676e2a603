#pragma once

#include <cstdint>
#include <vector>

namespace rotorlab {

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

/// Red, green, blue and alpha of each pixel, row by row from the bottom.
struct Picture {
  Size size;
  std::vector<std::uint8_t> bytes;
};

}  // namespace rotorlab
