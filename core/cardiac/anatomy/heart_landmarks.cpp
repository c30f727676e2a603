#include "core/cardiac/anatomy/heart_landmarks.h"

#include "core/geometry/vectors.h"

namespace rotorlab {
namespace {

glm::dmat3 axesOf(const VentricleFrame& frame) {
  return {vectorOf(frame.septal), vectorOf(frame.anterior), vectorOf(frame.basal)};
}

}  // namespace

VentricleFrame VentricleFrame::inBody() {
  return {{}, {-0.76812, -0.63825, -0.05130}, {0.17636, -0.28791, 0.94128}, {-0.61554, 0.71397, 0.33371}, 98};
}

Point VentricleFrame::toDomain(Point parts) const {
  return pointOf(axesOf(*this) * vectorOf(parts));
}

Point VentricleFrame::fromDomain(Point direction) const {
  return pointOf(vectorOf(direction) * axesOf(*this));
}

}  // namespace rotorlab
