#pragma once

#include "core/cardiac/anatomy/heart_landmarks.h"
#include "core/geometry/bounds.h"
#include "core/geometry/vectors.h"

namespace rotorlab {

/// A human heart made of ellipsoids and cones, in mm. Places are in the body's frame: x to the left, y to the
/// back and z to the head, from the middle of the left ventricle's base.
///
/// The sizes of the two ventricles were fitted to the mean shape of Schuler and Loewe
/// (doi:10.5281/zenodo.4419783). The atria have ordinary adult sizes, and were placed by eye.
class HeartGeometry {
 public:
  struct Sizes {
    double leftWall = 0;  ///< At mid-height, and that of the septum.
    double rightWall = 0;
    double atrialWall = 0;
    double dilation = 1;  ///< The left ventricle's width, over the usual one.
  };

  enum class Part : std::uint8_t { None, LeftVentricle, RightVentricle, LeftAtrium, RightAtrium, ValveRing };

  struct Found {
    Part part = Part::None;
    double clearance = 0;  ///< About how far it is to the nearest wall.
  };

  /// Where a place lies in the wall of its chamber.
  struct InWall {
    double transmural = 0;  ///< From 0 on the endocardium to 1 on the epicardium; near 0 in the septum.
    double turn = 0;        ///< The same for the fibres, which turn right through the septum.
    glm::dvec3 outwards{0};
  };

  explicit HeartGeometry(Sizes sizes) : sizes_(sizes) {}

  /// From a place in the ventricles' frame: towards the septum, the front and the base.
  static glm::dvec3 inBody(glm::dvec3 place);
  static glm::dvec3 inVentricles(glm::dvec3 place);
  /// The middle of the aorta, from its valve on, each with its radius.
  static std::vector<glm::dvec4> aorta();
  /// Each of the two caval and the four pulmonary veins, from its mouth outwards, with its radius.
  static std::vector<std::array<glm::dvec4, 2>> veins();

  const Sizes& sizes() const { return sizes_; }
  Bounds bounds() const;
  Found find(glm::dvec3 place) const;
  InWall inWall(glm::dvec3 place, Part part) const;

  /// These move a place to the outer surface, and `lift` beyond it.
  glm::dvec3 ontoVentricles(glm::dvec3 place, double lift) const;
  glm::dvec3 ontoAtria(glm::dvec3 place, double lift) const;
  /// The same for the right atrium's inner surface.
  glm::dvec3 intoRightAtrium(glm::dvec3 place, double lift) const;

 private:
  /// Signed distances from two cavities, and from the outside of the wall round them.
  struct Chambers {
    double left = 0;
    double right = 0;
    double outer = 0;

    double inner() const { return std::min(left, right); }
  };

  Chambers ventricles(glm::dvec3 place) const;
  Chambers atria(glm::dvec3 place) const;

  Sizes sizes_;
};

}  // namespace rotorlab
