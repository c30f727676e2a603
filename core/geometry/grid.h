#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace rotorlab {

struct Point {
  double x = 0;
  double y = 0;
  double z = 0;
};

struct NodeIndex {
  int x = 0;
  int y = 0;
  int z = 0;

  bool operator==(const NodeIndex&) const = default;
};

/// Node (i, j, k) lies at origin + (i, j, k) * spacing. In a plane, a node is drawn as the square around it.
struct Grid {
  int nx = 0;
  int ny = 0;
  double spacing = 1;
  std::string unit;
  int nz = 1;
  Point origin;  ///< Only a solid may have another than 0.

  bool isCable() const { return ny == 1 && nz == 1; }
  bool isSolid() const { return nz > 1; }
  std::size_t nodeCount() const { return nodeAt(0, 0, nz); }
  std::size_t nodeAt(int i, int j, int k = 0) const {
    return static_cast<std::size_t>((std::int64_t{k} * ny + j) * nx + i);
  }
  std::size_t nodeAt(NodeIndex node) const { return nodeAt(node.x, node.y, node.z); }
  NodeIndex indexOf(std::size_t node) const {
    const auto row = static_cast<int>(node / static_cast<std::size_t>(nx));
    return {static_cast<int>(node % static_cast<std::size_t>(nx)), row % ny, row / ny};
  }
  /// From the first node to the last.
  Point extent() const { return {(nx - 1) * spacing, (ny - 1) * spacing, (nz - 1) * spacing}; }
  Point farCorner() const { return positionOf({nx - 1, ny - 1, nz - 1}); }
  Point positionOf(NodeIndex node) const {
    return {origin.x + node.x * spacing, origin.y + node.y * spacing, origin.z + node.z * spacing};
  }
  bool contains(NodeIndex node) const {
    return node.x >= 0 && node.x < nx && node.y >= 0 && node.y < ny && node.z >= 0 && node.z < nz;
  }
};

}  // namespace rotorlab
