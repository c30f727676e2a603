#pragma once

#include "core/radiative/user_medium.h"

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
  const Placement& placement() const { return user_.placement; }
  const std::string& lengthUnit() const { return user_.lengthUnit; }

  /// Of the user's file; empty for a built-in medium.
  std::string extension() const;

  Medium mediumOf(const Parameters& parameters, const std::vector<Body>& bodies) const;

  /// The standard optical depth of one of the slab's planes.
  double standardDepth(const Parameters& parameters, int plane) const;

  /// Whether the medium is an isothermal slab, unlit and deep enough to stand for a half-space.
  bool hasExactAnswer(const Parameters& parameters) const;

 private:
  void declareBuiltIn(ParameterReader& reader) const;
  void declareGrid(ParameterReader& reader);
  void addLayers(Medium& medium, const Parameters& parameters) const;
  void addBody(Medium& medium, const Body& body) const;
  void addLight(Medium& medium, const Parameters& parameters) const;
  double distanceAcross(Point from, Point to) const;

  std::string shape_;
  UserMedium user_;
};

}  // namespace rotorlab
