#pragma once

#include <array>
#include <vector>

#include "core/geometry/grid.h"

namespace rotorlab {

/// How two ventricles lie. The three directions are of unit length, and at right angles.
struct VentricleFrame {
  Point base;    ///< The middle of the left ventricle's base.
  Point septal;  ///< From the left ventricle to the right.
  Point anterior;
  Point basal;  ///< From the apex to the base.
  double length = 0;

  /// The ventricles of the built-in heart, in the body's frame: x to the left, y to the back and z to the
  /// head. The angles are those of the mean ventricles of Schuler and Loewe (doi:10.5281/zenodo.4419783),
  /// laid on the heart of the Visible Human Male.
  static VentricleFrame inBody();

  /// A direction, or an offset from `base`, from its parts along the three, and back.
  Point toDomain(Point parts) const;
  Point fromDomain(Point direction) const;
  /// A direction of the body in which these ventricles would lie as the built-in ones do.
  Point alongBody(Point leftBackHead) const { return toDomain(inBody().fromDomain(leftBackHead)); }
};

/// The end of a message about something that a domain without a VentricleFrame cannot have.
inline constexpr const char* needsVentricles =
    "needs both ventricles with their coordinates. Choose tissue.shape = heart, or for a mesh set "
    "tissue.fibre_rule = ventricles.";

/// Where the conduction system lies in the atria.
struct AtrialLandmarks {
  Point sinusNode;
  Point avNode;
  /// Each is a path on the atrial wall from the sinus node, in short steps. The first is Bachmann's bundle.
  std::vector<std::vector<Point>> bundles;
  /// The atrial and the ventricular end of an accessory pathway, on the left and on the right.
  std::array<std::array<Point, 2>, 2> accessoryPathways;
};

}  // namespace rotorlab
