#pragma once

#include "core/simulation/outputs.h"

namespace rotorlab {

struct Ray {
  Point direction;
  double weight = 0;  ///< Its share of the mean intensity.
};

struct QuadratureNode {
  double place = 0;
  double weight = 0;
};

/// Gauss-Legendre on (0, 1), in rising order, with weights that sum to 1.
std::vector<QuadratureNode> gaussLegendre(int count);

/// The upward rays, shallowest first, and then the exact opposite of each.
std::vector<Ray> raySet(int polar, int azimuths);

/// Both in degrees: from z, and anticlockwise from x.
Point directionOf(double zenith, double azimuth);

}  // namespace rotorlab
