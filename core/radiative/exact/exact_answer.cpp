#include "core/radiative/exact/exact_answer.h"

#include <algorithm>

#include "core/radiative/medium/spectral_line.h"

namespace rotorlab {

std::optional<ExactAnswer> ExactAnswer::of(const MediumBuilder& builder, const Parameters& parameters) {
  constexpr double thermalisationDepths = 10;
  const auto isZero = [&](const char* key) {
    return !parameters.contains(key) || parameters.number(key) == 0;
  };
  const bool hasItsSides = builder.lattice().isOpen ? builder.isSphere() : builder.isSlab();
  if (!hasItsSides || isZero("medium.epsilon") ||
      !std::ranges::all_of(std::array{"spot.coolness", "sun.flux", "light.above", "line.continuum"}, isZero))
    return std::nullopt;
  const double epsilon = parameters.number("medium.epsilon");
  const double brightness = MediumBuilder::brightnessOf(parameters);
  if (brightness == 0) return std::nullopt;
  if (builder.isSphere()) {
    const double opticalRadius = parameters.number("medium.optical_radius");
    const bool isDarkBelow = parameters.text("light.bottom") == "fixed" && isZero("light.below");
    if (builder.hasLine() || !isDarkBelow || opticalRadius > ExactSphere::thickest) return std::nullopt;
    return ExactAnswer(brightness, ExactSphere(opticalRadius, epsilon));
  }
  const SpectralLine line(parameters);
  const double gradient = parameters.number("medium.gradient");
  if (parameters.number("medium.tau_bottom") <= thermalisationDepths * line.thermalisationDepth(epsilon) ||
      (builder.hasLine() && gradient > 0))
    return std::nullopt;
  const double atTop = 1 + gradient * parameters.number("medium.tau_top");
  return ExactAnswer(brightness * atTop, ExactSlab(epsilon, line.bands(), gradient / atTop));
}

double ExactAnswer::profileAt(double place) const {
  return brightness_ *
         std::visit(Overloaded{[&](const ExactSlab& slab) { return slab.meanIntensityAt(place); },
                               [&](const ExactSphere& sphere) { return sphere.sourceAt(place); }},
                    solution_);
}

double ExactAnswer::emergentIntensity(double mu, const Band& band) const {
  return brightness_ *
         std::visit(Overloaded{[&](const ExactSlab& slab) { return slab.emergentIntensity(mu, band); },
                               [&](const ExactSphere& sphere) {
                                 return sphere.intensityOnDisc(std::sqrt(1 - mu * mu));
                               }},
                    solution_);
}

}  // namespace rotorlab
