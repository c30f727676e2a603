#pragma once

#include <optional>

#include "core/geometry/surface.h"

namespace rotorlab {

/// The part of a triangle that lies in one cube of a lattice.
struct SurfacePiece {
  Point centre;
  double area = 0;
  std::size_t triangle = 0;
};

/// Cuts the triangles along the planes of a lattice with this spacing.
std::vector<SurfacePiece> piecesOf(const Surface& surface, double spacing);

/// The part of the surface that is not above a height.
Surface partBelow(Surface surface, double height);

/// Where two sides of a surface face each other.
struct Gap {
  Point place;
  double width = 0;
};

/// The narrowest gap or lumen, if it is narrower than `limit`. No piece may be larger than `limit`. Every
/// crease narrows to nothing, so narrow places are ignored until their area adds up to two squares of side
/// `limit`.
std::optional<Gap> narrowestGap(const Surface& surface, const std::vector<SurfacePiece>& pieces,
                                double limit);

}  // namespace rotorlab
