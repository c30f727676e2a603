#pragma once

#include "core/radiative/solver/medium.h"

namespace rotorlab {

/// A half-space that nothing shines on, in which B = 1 + gradient * optical depth, as Chandrasekhar's sum of
/// exponentials. For a line it is exact in depth and angle, for the given bands.
class ExactSlab {
 public:
  /// Epsilon is above 0, and the bands have no continuum.
  explicit ExactSlab(double epsilon, const std::vector<Band>& bands = {Band()}, double gradient = 0);

  double meanIntensityAt(double opticalDepth) const;
  double emergentIntensity(double mu, const Band& band) const;

 private:
  double epsilon_;
  double gradient_;
  std::vector<double> rates_;
  std::vector<double> amplitudes_;
};

}  // namespace rotorlab
