#include "core/radiative/exact/exact_slab.h"

#include <algorithm>

#include "core/radiative/solver/rays.h"
#include "core/support/linear_system.h"

namespace rotorlab {

// Without any scattering the roots would lie on the poles.
ExactSlab::ExactSlab(double epsilon, const std::vector<Band>& bands, double gradient)
    : epsilon_(std::min(epsilon, 1 - 1e-5)), gradient_(gradient) {
  // A ray in a band of less opacity acts as a grey one with a larger mu.
  std::vector<QuadratureNode> angles;
  for (const auto [root, weight] : gaussLegendre(bands.size() == 1 ? 24 : 10)) {
    for (const Band& band : bands)
      angles.push_back({root * root / band.opacity, 2 * root * weight * band.weight});
  }
  std::ranges::sort(angles, std::greater(), &QuadratureNode::place);

  // One root of the characteristic equation lies before each of its poles, at 1 / mu.
  double before = 0;
  for (const QuadratureNode pole : angles) {
    double low = before;
    double high = before = 1 / pole.place;
    for (int halving = 0; halving < 100; ++halving) {
      const double rate = (low + high) / 2;
      if (rate == low || rate == high) break;
      double sum = 0;
      for (const auto [mu, weight] : angles)
        sum += weight * rate * rate * mu * mu / ((1 - rate * mu) * (1 + rate * mu));
      ((1 - epsilon_) * sum < epsilon_ ? low : high) = rate;
    }
    rates_.push_back(low);
  }

  // No light enters along any of the angles.
  LinearSystem system(angles.size());
  for (std::size_t row = 0; row < angles.size(); ++row) {
    for (std::size_t mode = 0; mode < rates_.size(); ++mode)
      system.at(row, mode) = (1 - epsilon_) / (1 - rates_[mode] * angles[row].place);
    system.right[row] = gradient * angles[row].place - 1;
  }
  amplitudes_ = system.solve();
}

double ExactSlab::meanIntensityAt(double opticalDepth) const {
  double sum = 1 + gradient_ * opticalDepth;
  for (std::size_t mode = 0; mode < rates_.size(); ++mode)
    sum += amplitudes_[mode] * std::exp(-rates_[mode] * opticalDepth);
  return sum;
}

double ExactSlab::emergentIntensity(double mu, const Band& band) const {
  const double depth = mu / band.opacity;
  double sum = 1 + gradient_ * depth;
  for (std::size_t mode = 0; mode < rates_.size(); ++mode)
    sum += (1 - epsilon_) * amplitudes_[mode] / (1 + rates_[mode] * depth);
  return sum;
}

}  // namespace rotorlab
