#pragma once

#include "core/radiative/medium/user_medium.h"

namespace rotorlab {

/// A lamp or a cloud. Lengths are those of the display.
struct Body {
  Point centre;
  double radius = 0;
  double thickness = 0;  ///< Optical, through its middle.
  double epsilon = 1;
  double brightness = -1;  ///< A lamp's B. A cloud has that of the medium, and a negative value here.

  bool isLamp() const { return brightness >= 0; }
};

/// Makes the medium from the parameters and the bodies in it.
class MediumBuilder {
 public:
  /// Declares the medium, its grid and the light that falls on it. Throws InputError.
  MediumBuilder(ParameterReader& reader, Scenario& scenario, CubeReader readCubes);

  const Lattice& lattice() const { return user_.lattice; }
  bool isSlab() const { return shape_ == "slab"; }
  bool isSphere() const { return shape_ == "sphere"; }
  /// A sphere that stands alone is seen as a disc. One that repeats is not.
  bool hasDisc() const { return isSphere() && lattice().isOpen; }
  bool hasLine() const { return hasLine_; }
  Point middle() const;
  /// Of the built-in sphere.
  double radiusOf(const Parameters& parameters) const;
  const Placement& placement() const { return user_.placement; }
  const std::string& lengthUnit() const { return user_.lengthUnit; }

  /// Of the user's file; empty for a built-in medium.
  std::string extension() const;

  Medium mediumOf(const Parameters& parameters, const std::vector<Body>& bodies) const;

  /// The standard optical depth of one of the slab's planes.
  double standardDepth(const Parameters& parameters, int plane) const;

  /// B where the medium's own arrays, its gradient and its spot do not change it.
  static double brightnessOf(const Parameters& parameters);

 private:
  void declareBrightness(ParameterReader& reader) const;
  void declareSides(ParameterReader& reader);
  void declareBuiltIn(ParameterReader& reader) const;
  void declareGrid(ParameterReader& reader);
  void addLayers(Medium& medium, const Parameters& parameters) const;
  void addSphere(Medium& medium, const Parameters& parameters) const;
  void addBody(Medium& medium, const Body& body) const;
  void addLight(Medium& medium, const Parameters& parameters) const;
  double distanceAcross(Point from, Point to) const;

  std::string shape_;
  UserMedium user_;
  bool hasLine_ = false;
  double height_ = 1;  ///< Of a built-in medium.
};

}  // namespace rotorlab
