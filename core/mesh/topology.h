#pragma once

#include "core/geometry/bounds.h"
#include "core/mesh/mesh.h"

// What touches what in a mesh.
namespace rotorlab {

/// A list of numbers for each node, in ascending order.
struct NodeRows {
  std::vector<std::uint32_t> starts;  ///< One more than there are nodes.
  std::vector<std::int32_t> items;

  std::span<const std::int32_t> operator[](std::size_t node) const {
    return std::span(items).subspan(starts[node], starts[node + 1] - starts[node]);
  }
  /// The place in `items` of a number that the node's list has.
  std::size_t placeOf(std::size_t node, std::int32_t item) const {
    const std::span<const std::int32_t> row = (*this)[node];
    return starts[node] + static_cast<std::size_t>(std::ranges::lower_bound(row, item) - row.begin());
  }
};

/// The elements of which each node is a corner.
NodeRows elementsOfNodes(const Mesh& mesh);
/// The nodes with which each shares an element.
NodeRows neighboursOfNodes(const Mesh& mesh, const NodeRows& elementsAt);

/// A face that only one tetrahedron has.
struct BoundaryFace {
  Element triangle;  ///< Anticlockwise from outside.
  std::int32_t element = 0;
};
std::vector<BoundaryFace> boundaryOf(const Mesh& mesh, const NodeRows& elementsAt);

/// For each node, the lowest of the nodes to which elements join it.
std::vector<std::int32_t> connectedPiecesOf(const Mesh& mesh);

/// For each node, the first that lies at exactly the same place.
std::vector<std::int32_t> firstAtSamePlace(const std::vector<Point>& points);

/// Turns triangles over so that those which share an edge agree on their front, as far as the surface allows.
/// The front of a curved piece is its outer side, and that of a flat piece faces up z.
void orientTriangles(Mesh& mesh);

/// Of the nodes that elements use.
Bounds boundsOf(const Mesh& mesh);

}  // namespace rotorlab
