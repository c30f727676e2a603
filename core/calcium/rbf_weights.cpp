#include "core/calcium/rbf_weights.h"

#include <cmath>

#include "core/geometry/vectors.h"
#include "core/support/linear_system.h"

namespace rotorlab {
namespace {

std::vector<double> polyharmonicWeights(const std::vector<Point>& offsets, bool isLaplacian) {
  constexpr std::size_t monomialCount = 10;
  const std::size_t count = offsets.size();
  double radius = 0;
  for (const Point offset : offsets) radius = std::max(radius, glm::length(vectorOf(offset)));
  LinearSystem system(count + monomialCount);
  for (std::size_t row = 0; row < count; ++row) {
    const glm::dvec3 at = vectorOf(offsets[row]) / radius;
    for (std::size_t column = 0; column < count; ++column) {
      const double distance = glm::distance(at, vectorOf(offsets[column]) / radius);
      system.at(row, column) = distance * distance * distance;
    }
    const std::array<double, monomialCount> monomials = {
        1, at.x, at.y, at.z, at.x * at.y, at.y * at.z, at.z * at.x, at.x * at.x, at.y * at.y, at.z * at.z};
    for (std::size_t i = 0; i < monomialCount; ++i)
      system.at(row, count + i) = system.at(count + i, row) = monomials[i];
    system.right[row] = isLaplacian ? 12 * glm::length(at) : std::pow(glm::length(at), 3);
  }
  system.right[count] = isLaplacian ? 0 : 1;
  for (std::size_t square = 7; isLaplacian && square < monomialCount; ++square)
    system.right[count + square] = 2;
  std::vector<double> weights = system.solve();
  weights.resize(count);
  for (double& weight : weights) weight /= isLaplacian ? radius * radius : 1;
  return weights;
}

}  // namespace

// As the paper writes it, the system has a condition number of 12 (shape / spacing)⁴, which is beyond double
// precision. With a constant term added, the shape parameter can be subtracted from each entry before
// rounding.
std::vector<double> multiquadricLaplacian(const std::vector<Point>& offsets, double shape) {
  const std::size_t count = offsets.size();
  LinearSystem system(count + 1);
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t column = 0; column < count; ++column) {
      const glm::dvec3 between = vectorOf(offsets[row]) - vectorOf(offsets[column]);
      const double squared = glm::dot(between, between);
      system.at(row, column) = squared / (std::sqrt(squared + shape * shape) + shape);
    }
    system.at(row, count) = system.at(count, row) = 1;
    const double squared = glm::dot(vectorOf(offsets[row]), vectorOf(offsets[row]));
    system.right[row] = (2 * squared + 3 * shape * shape) / std::pow(squared + shape * shape, 1.5);
  }
  std::vector<double> weights = system.solve();
  weights.pop_back();
  return weights;
}

std::vector<double> polyharmonicLaplacian(const std::vector<Point>& offsets) {
  return polyharmonicWeights(offsets, true);
}

std::vector<double> polyharmonicValue(const std::vector<Point>& offsets) {
  return polyharmonicWeights(offsets, false);
}

}  // namespace rotorlab
