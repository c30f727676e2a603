#pragma once

#include <vector>

namespace rotorlab {

/// A uniform grey sphere with B = 1, in darkness, from its integral equation on many shells.
class ExactSphere {
 public:
  /// Beyond this optical radius the shells are too thick.
  static constexpr double thickest = 40;

  ExactSphere(double opticalRadius, double epsilon);

  // These take a share of the radius, from 0 to 1.
  double sourceAt(double radius) const;
  double intensityOnDisc(double fromCentre) const;

 private:
  double opticalRadius_;
  std::vector<double> source_;
};

}  // namespace rotorlab
