#pragma once

#include "core/radiative/solver/medium.h"

namespace rotorlab {

/// The line of a two-level atom, whose scattered light is spread over the whole profile.
class SpectralLine {
 public:
  /// Returns whether there is a line. If not, the medium is grey.
  static bool declare(ParameterReader& reader);

  explicit SpectralLine(const Parameters& parameters);

  /// At so many Doppler widths from the centre. It has no weight.
  Band bandAt(double offset) const;

  /// One half of the line, from its centre outwards, with weights that sum to 1; or the one band of a grey
  /// medium.
  std::vector<Band> bands() const;

  /// The optical depth at which the source function comes near B.
  double thermalisationDepth(double epsilon) const;

 private:
  double profileAt(double offset) const;

  bool isGrey_;
  double damping_;
  double continuum_;
};

}  // namespace rotorlab
