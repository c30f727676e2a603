#pragma once

#include "core/cardiac/anatomy/domain.h"
#include "core/simulation/description.h"

// What can be found of a heart from the fields `ventricle`, `apicobasal` and `transmural` of its domain.
namespace rotorlab {

/// Empty unless the domain is a solid with those fields, and has both ventricles.
std::optional<VentricleFrame> findVentricles(const Domain& domain);

/// A node on the surface of the muscle.
struct SurfaceNode {
  std::int32_t node = 0;
  Point place;
  Point outwards;
  int ventricle = 0;  ///< 1 on the left, 2 on the right, and 0 in an atrium.
  double apicobasal = 0;
  bool isEndocardial = false;
};

/// Nodes at least `gap` mm apart, spread evenly over the surface, and the same every time. Scar is part of
/// the wall here, since the conduction system outlives an infarct. The domain must have the fields.
std::vector<SurfaceNode> sampleSurface(const Domain& domain, double gap);

/// Views for ventricles: from the front and the back, and the usual planes of echocardiography. `box` is the
/// grid of the scene.
std::vector<NamedView> viewsOfHeart(const Domain& domain, const VentricleFrame& frame, const Grid& box);

}  // namespace rotorlab
