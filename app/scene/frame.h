#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/simulation/run.h"

namespace rotorlab {

/// What there is to draw at one moment. It stays valid while the run goes on.
struct Frame {
  double time = 0;
  std::size_t fieldIndex = 0;
  std::shared_ptr<const Field> field;
  Overlay overlay;

  static Frame of(Run& run, std::size_t fieldIndex) {
    return {run.time(), fieldIndex, run.simulation().field(fieldIndex), run.simulation().overlay()};
  }
};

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
