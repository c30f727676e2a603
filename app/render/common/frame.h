#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <algorithm>
#include "core/simulation/tree.h"
#include "gpu/surface/isosurfaces.h"
#include "lib/formats/picture.h"
#include "lib/view/view.h"

namespace rotorlab {

/// What there is to draw at one moment. It stays valid while the run goes on.
struct Frame {
  double time = 0;
  FieldInfo info;
  std::shared_ptr<const Field> field;
  Overlay overlay;
  std::vector<Aid> aids;
  std::shared_ptr<const Solid> solid;
  std::vector<float> glow;  ///< Of the wires in its scenery.
  Interior interior;

  Isosurfaces isosurfaces;
  std::vector<double> levels;  ///< Of the isosurfaces, as shares of the colour bar.
  std::shared_ptr<const Tree> tree;
  std::shared_ptr<Device> device;  ///< Where a tree can be laid out.

  /// The first aid that has a shade, or null.
  const Aid* shading() const {
    const auto found = std::ranges::find_if(aids, [](const Aid& aid) { return aid.shade != nullptr; });
    return found == aids.end() ? nullptr : &*found;
  }
};

}  // namespace rotorlab
