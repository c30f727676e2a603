#pragma once

#include <algorithm>
#include <cmath>

#include "core/mesh/mesh.h"

namespace rotorlab {

/// Whether the mesh keeps the promises of MeshFile.
inline bool isSoundMesh(const MeshFile& mesh) {
  const auto isFinite = [](Point point) {
    return std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z);
  };
  const auto hasItsNodes = [&](const Element& element) {
    return std::ranges::min(element.corners()) >= 0 &&
           std::ranges::max(element.corners()) < std::ssize(mesh.points);
  };
  const auto isFull = [&](const MeshArray& array) {
    return (array.components == 1 || array.components == 3) &&
           array.values.size() ==
               array.components * (array.isOnNodes ? mesh.points.size() : mesh.elements.size());
  };
  return std::ranges::all_of(mesh.points, isFinite) && std::ranges::all_of(mesh.elements, hasItsNodes) &&
         std::ranges::all_of(mesh.arrays, isFull) &&
         (mesh.nodeNumbers.empty() || mesh.nodeNumbers.size() == mesh.points.size());
}

}  // namespace rotorlab
