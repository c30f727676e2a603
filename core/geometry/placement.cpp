#include "core/geometry/placement.h"

#include "core/geometry/vectors.h"

namespace rotorlab {
namespace {

glm::dmat3 matrixOf(const Placement& placement) {
  return {vectorOf(placement.axes[0]), vectorOf(placement.axes[1]), vectorOf(placement.axes[2])};
}

/// Files give directions to as few as four digits.
bool isNearlyIdentity(const glm::dmat3& matrix) {
  const glm::dmat3 error = matrix - glm::dmat3(1);
  return glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 1e-3;
}

}  // namespace

Point Placement::toFile(Point own) const {
  return pointOf(vectorOf(origin) + matrixOf(*this) * (vectorOf(own) * vectorOf(scale)));
}

Point Placement::fromFile(Point place) const {
  return pointOf(vectorOf(alongAxes(pointOf(vectorOf(place) - vectorOf(origin)))) / vectorOf(scale));
}

Point Placement::alongAxes(Point vector) const {
  return pointOf(vectorOf(vector) * matrixOf(*this));
}

Placement Placement::startingAt(Point own) const {
  return {toFile(own), axes, scale};
}

bool Placement::isTurned() const {
  return !isNearlyIdentity(matrixOf(*this));
}

bool Placement::isMirrored() const {
  return glm::determinant(matrixOf(*this)) < 0;
}

bool Placement::hasRightAngles() const {
  return isNearlyIdentity(glm::transpose(matrixOf(*this)) * matrixOf(*this));
}

}  // namespace rotorlab
