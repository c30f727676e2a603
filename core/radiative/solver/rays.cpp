#include "core/radiative/solver/rays.h"

#include <numbers>

namespace rotorlab {

std::vector<QuadratureNode> gaussLegendre(int count) {
  const auto degree = static_cast<unsigned>(count);
  const auto slopeAt = [&](double x) {
    return count * (x * std::legendre(degree, x) - std::legendre(degree - 1, x)) / (x * x - 1);
  };
  std::vector<QuadratureNode> nodes;
  for (int i = count; i > 0; --i) {
    double x = std::cos(std::numbers::pi * (i - 0.25) / (count + 0.5));
    for (int round = 0; round < 6; ++round) x -= std::legendre(degree, x) / slopeAt(x);
    nodes.push_back({(1 + x) / 2, 1 / ((1 - x * x) * slopeAt(x) * slopeAt(x))});
  }
  return nodes;
}

std::vector<Ray> raySet(int polar, int azimuths) {
  std::vector<Ray> rays;
  for (const double sign : {1, -1}) {
    for (const auto [mu, weight] : gaussLegendre(polar)) {
      const double across = sign * std::sqrt(1 - mu * mu);
      for (int i = 0; i < azimuths; ++i) {
        const double angle = 2 * std::numbers::pi * (i + 0.5) / azimuths;
        rays.push_back(
            {{across * std::cos(angle), across * std::sin(angle), sign * mu}, weight / (2 * azimuths)});
      }
    }
  }
  return rays;
}

Point directionOf(double zenith, double azimuth) {
  constexpr double degree = std::numbers::pi / 180;
  const double across = std::sin(zenith * degree);
  return {across * std::cos(azimuth * degree), across * std::sin(azimuth * degree),
          std::cos(zenith * degree)};
}

}  // namespace rotorlab
