#pragma once

#include "core/radiative/exact/exact_slab.h"
#include "core/radiative/exact/exact_sphere.h"
#include "core/radiative/medium/medium_builder.h"

namespace rotorlab {

/// The exact solution of a built-in medium that has no lamp or cloud in it.
class ExactAnswer {
 public:
  /// There is one for a slab that is unlit and deep enough to stand for a half-space, and for a grey sphere
  /// in darkness.
  static std::optional<ExactAnswer> of(const MediumBuilder& builder, const Parameters& parameters);

  /// J in a slab, at an optical depth below its top; or S in a sphere, at a share of its radius.
  double profileAt(double place) const;
  double emergentIntensity(double mu, const Band& band) const;

 private:
  ExactAnswer(double brightness, std::variant<ExactSlab, ExactSphere> solution)
      : brightness_(brightness), solution_(std::move(solution)) {}

  double brightness_;
  std::variant<ExactSlab, ExactSphere> solution_;
};

}  // namespace rotorlab
