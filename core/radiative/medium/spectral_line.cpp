#include "core/radiative/medium/spectral_line.h"

#include <numbers>

#include "core/radiative/solver/rays.h"

namespace rotorlab {

bool SpectralLine::declare(ParameterReader& reader) {
  const std::string profile = reader.text(
      {.key = "line.profile",
       .label = "Spectral line",
       .initial = "none",
       .help =
           "The profile of a two-level atom. Optical depths are then summed over the line, and at its centre "
           "they are 0.56 of that. With none, the medium is grey.",
       .choices = {"none", "doppler", "voigt"}});
  if (profile == "none") return false;
  if (profile == "voigt") {
    ParameterSpec damping = withSlider({"line.damping", "Damping", "", 1e-3, 1e-6, 1,
                                        "Voigt's a: the half width of the Lorentz wings, in Doppler widths."},
                                       1e-4, 1);
    damping.slidesInPowers = true;
    reader.declare(damping);
  }
  reader.declare(withSlider({"line.continuum", "Continuum", "", 0.0, 0, 1000,
                             "Absorption at every frequency, as a share of the line's extinction."},
                            0, 0.01));
  return true;
}

SpectralLine::SpectralLine(const Parameters& parameters)
    : isGrey_(parameters.text("line.profile") == "none"),
      damping_(parameters.contains("line.damping") ? parameters.number("line.damping") : 0),
      continuum_(isGrey_ ? 0 : parameters.number("line.continuum")) {}

double SpectralLine::profileAt(double offset) const {
  using std::numbers::inv_pi;
  constexpr double farWing = 10;
  constexpr double longest = 12;
  // The floor keeps a far wing from being exactly transparent.
  if (damping_ == 0) return std::max(std::exp(-offset * offset) * std::numbers::inv_sqrtpi, 1e-30);
  const double square = offset * offset + damping_ * damping_;
  if (std::abs(offset) > farWing)
    return inv_pi * damping_ / square *
           (1 + (3 * offset * offset - damping_ * damping_) / (2 * square * square));
  // Voigt's profile is the cosine transform of the product of a Gaussian and an exponential.
  static const std::vector<QuadratureNode> nodes = gaussLegendre(96);
  double sum = 0;
  for (const auto [place, weight] : nodes) {
    const double t = longest * place;
    sum += weight * std::exp(-t * t / 4 - damping_ * t) * std::cos(offset * t);
  }
  return inv_pi * longest * sum;
}

Band SpectralLine::bandAt(double offset) const {
  if (isGrey_) return {};
  const double profile = profileAt(offset);
  return {offset, profile + continuum_, 0, profile / (profile + continuum_)};
}

// The trapezoid rule: in even steps through the core, and in even steps of the logarithm through damping
// wings.
std::vector<Band> SpectralLine::bands() const {
  constexpr double step = 0.25;
  constexpr int coreSteps = 16;
  constexpr double ratio = 1.4;
  constexpr int wingSteps = 14;
  if (isGrey_) return {Band()};
  std::vector<Band> result;
  const auto add = [&](double offset, double width) {
    if (result.empty() || result.back().offset != offset) result.push_back(bandAt(offset));
    result.back().weight += width * profileAt(offset);
  };
  for (int i = 0; i <= coreSteps; ++i) add(i * step, i % coreSteps == 0 ? step / 2 : step);
  for (int i = 0; damping_ > 0 && i <= wingSteps; ++i) {
    const double offset = coreSteps * step * std::pow(ratio, i);
    add(offset, offset * std::log(ratio) * (i % wingSteps == 0 ? 0.5 : 1));
    // The last band also stands for the rest of the wing.
    if (i == wingSteps) add(offset, offset);
  }
  // Any shortfall from 1 would act as absorption.
  double sum = 0;
  for (const Band& band : result) sum += band.weight;
  for (Band& band : result) band.weight /= sum;
  return result;
}

double SpectralLine::thermalisationDepth(double epsilon) const {
  return isGrey_ ? 1 / std::sqrt(epsilon) : 5 * (1 + damping_ / epsilon) / epsilon;
}

}  // namespace rotorlab
