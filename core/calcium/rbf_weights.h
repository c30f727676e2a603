#pragma once

#include <vector>

#include "core/simulation/outputs.h"

// Weights for local radial basis function collocation. There is one for each node, given by its offset from
// the point where the Laplacian is wanted.
namespace rotorlab {

/// The Laplacian of Liu et al. 2014, from multiquadrics with this shape parameter.
std::vector<double> multiquadricLaplacian(const std::vector<Point>& offsets, double shape);

/// From r³ with the polynomials up to degree 2, which converge on scattered nodes. They need 20 or more.
std::vector<double> polyharmonicLaplacian(const std::vector<Point>& offsets);
std::vector<double> polyharmonicValue(const std::vector<Point>& offsets);

}  // namespace rotorlab
