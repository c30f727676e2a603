#pragma once

#include "app/render/solid/solid_camera.h"

namespace rotorlab {

/// Orbits a mesh as it would voxels. A node's index is its number, in x.
class MeshCamera final : public SolidCamera {
 public:
  using SolidCamera::SolidCamera;

  std::optional<NodeIndex> nodeAt(Pixel pixel) const override;
  Point placeOf(NodeIndex node) const override;
  std::string readout(NodeIndex node, const Frame& frame) const override;
  double depthOf(Point point) const override;
  bool hides(Point point) const override;

 private:
  struct Hit {
    double distance = 0;    ///< From the start of the ray.
    std::int32_t node = 0;  ///< The nearest corner of the element.
  };

  std::optional<Hit> hitAt(Pixel pixel) const;
};

}  // namespace rotorlab
