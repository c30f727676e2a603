#include "core/radiative/exact/exact_sphere.h"

#include <algorithm>
#include <cmath>

#include "core/support/linear_system.h"

namespace rotorlab {
namespace {

constexpr int shellCount = 400;

/// The exponential integrals E2 and E3.
std::pair<double, double> exponentialIntegrals(double x) {
  const double second = std::exp(-x) + (x > 0 ? x * std::expint(-x) : 0);
  return {second, (std::exp(-x) - x * second) / 2};
}

}  // namespace

// In optical depths, r J(r) is half the integral of r' S(r') E1(|r - r'|) from -T to T, with S even. Between
// shells, r S is taken as a straight line, which the kernel integrates exactly.
ExactSphere::ExactSphere(double opticalRadius, double epsilon) : opticalRadius_(opticalRadius) {
  const double h = opticalRadius / shellCount;
  // The weights of the near and the far end of the interval that begins so many shells away.
  std::vector<double> near;
  std::vector<double> far;
  for (int away = 0; away < 2 * shellCount; ++away) {
    const auto [second, third] = exponentialIntegrals(away * h);
    const auto [nextSecond, nextThird] = exponentialIntegrals((away + 1) * h);
    near.push_back((second - (third - nextThird) / h) / 2);
    far.push_back(((third - nextThird) / h - nextSecond) / 2);
  }
  LinearSystem system(shellCount);
  for (int shell = 1; shell <= shellCount; ++shell) {
    const auto row = static_cast<std::size_t>(shell - 1);
    const auto couple = [&](int other, double weight) {
      if (other != 0)
        system.at(row, static_cast<std::size_t>(std::abs(other) - 1)) -=
            (1 - epsilon) * weight * other / shell;
    };
    for (int low = -shellCount; low < shellCount; ++low) {
      const bool isAbove = low >= shell;
      const auto away = static_cast<std::size_t>(isAbove ? low - shell : shell - low - 1);
      couple(low, isAbove ? near[away] : far[away]);
      couple(low + 1, isAbove ? far[away] : near[away]);
    }
    system.at(row, row) += 1;
    system.right[row] = epsilon;
  }
  source_ = system.solve();
  source_.insert(source_.begin(), source_.front());
}

double ExactSphere::sourceAt(double radius) const {
  const double place = radius * shellCount;
  const auto inner = static_cast<std::size_t>(std::min(place, shellCount - 1.0));
  return std::lerp(source_[inner], source_[inner + 1], place - static_cast<double>(inner));
}

double ExactSphere::intensityOnDisc(double fromCentre) const {
  constexpr int steps = 2000;
  const double halfChord = std::sqrt(1 - fromCentre * fromCentre);
  const double fading = std::exp(-2 * halfChord * opticalRadius_ / steps);
  double intensity = 0;
  for (int step = 0; step < steps; ++step)
    intensity = std::lerp(sourceAt(std::hypot(fromCentre, halfChord * ((2 * step + 1.0) / steps - 1))),
                          intensity, fading);
  return intensity;
}

}  // namespace rotorlab
