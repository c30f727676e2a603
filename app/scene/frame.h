#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "app/scene/view.h"
#include "core/simulation/run.h"

namespace rotorlab {

/// What there is to draw at one moment. It stays valid while the run goes on.
struct Frame {
  double time = 0;
  FieldInfo info;
  std::shared_ptr<const Field> field;
  Overlay overlay;
  std::shared_ptr<const Solid> solid;
  Interior interior;

  static Frame of(Run& run, const View& view) {
    Simulation& simulation = run.simulation();
    FieldInfo info = run.experiment().description().fields.at(view.field);
    simulation.adjustRange(view.field, info);
    return {run.time(),
            info,
            simulation.field(view.field),
            simulation.overlay(),
            simulation.solid(),
            view.seesThrough ? simulation.interior() : Interior()};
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
