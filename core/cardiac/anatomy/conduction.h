#pragma once

#include "core/geometry/vectors.h"

namespace rotorlab {

/// How an element conducts. Its tensor is along * (f f' + (I - f f') / anisotropy), times tissue.diffusion.
/// Where a mesh has no fibre, f is zero.
struct Conduction {
  double along = 0;
  Point fibre{1, 0, 0};
  double anisotropy = 1;

  /// The tensor times a vector.
  glm::dvec3 appliedTo(glm::dvec3 gradient) const {
    return along * glm::mix(vectorOf(fibre) * glm::dot(vectorOf(fibre), gradient), gradient, 1 / anisotropy);
  }
};

}  // namespace rotorlab
