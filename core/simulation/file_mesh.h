#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>

#include "core/mesh/mesh.h"

namespace rotorlab {

/// The mesh of the user's file, on which results come back, whatever they were computed on.
struct FileMesh {
  std::shared_ptr<const MeshFile> mesh;
  /// For each of its nodes, the index into a field of the value that it takes, or -1 if it has none.
  std::vector<std::int32_t> valueIndices;

  /// Gives the nodes in the middle of curved edges the index that `indexAt` finds for their place in the
  /// file.
  void addCurvedNodes(const std::function<std::int32_t(Point)>& indexAt) {
    for (const auto& [node, element] : mesh->curvedNodes) {
      std::int32_t& index = valueIndices[static_cast<std::size_t>(node)];
      const bool isSolved = std::ranges::all_of(
          element.corners(), [this](std::size_t corner) { return valueIndices[corner] >= 0; });
      if (index < 0 && isSolved) index = indexAt(mesh->points[static_cast<std::size_t>(node)]);
    }
  }

  MeshArray arrayOf(std::string name, std::span<const float> field) const {
    MeshArray array{std::move(name), true};
    array.values.reserve(valueIndices.size());
    for (const std::int32_t index : valueIndices)
      array.values.push_back(index < 0 ? NAN : field[static_cast<std::size_t>(index)]);
    return array;
  }
};

/// Arrays on a mesh, as they go into a file.
struct MeshArrays {
  std::string file;  ///< A .vtu, or a .dat that holds just the values of the first array.
  std::shared_ptr<const Mesh> mesh;
  std::vector<MeshArray> arrays;
};

}  // namespace rotorlab
