#include "lib/formats/mesh/cell_shapes.h"

#include <algorithm>

namespace rotorlab {
namespace {

using Corners = std::span<const std::int32_t>;
/// A triangle repeats its last corner. Each face turns anticlockwise when seen from inside.
using CellFace = std::array<std::size_t, 4>;

constexpr std::array<CellFace, 5> pyramidFaces = {
    {{0, 1, 2, 3}, {0, 4, 1, 1}, {1, 4, 2, 2}, {2, 4, 3, 3}, {3, 4, 0, 0}}};
constexpr std::array<CellFace, 5> wedgeFaces = {
    {{0, 1, 2, 2}, {3, 5, 4, 4}, {0, 3, 4, 1}, {1, 4, 5, 2}, {2, 5, 3, 0}}};
constexpr std::array<CellFace, 6> hexahedronFaces = {
    {{0, 1, 2, 3}, {4, 7, 6, 5}, {0, 4, 5, 1}, {1, 5, 6, 2}, {2, 6, 7, 3}, {3, 7, 4, 0}}};

void addTriangle(std::int32_t a, std::int32_t b, std::int32_t c, std::int32_t apex,
                 std::vector<Element>& elements) {
  if (a != b && b != c && c != a) elements.push_back({{a, b, c, apex}});
}

/// An apex of -1 makes triangles, and any other makes tetrahedra.
void addFan(Corners face, std::int32_t apex, std::vector<Element>& elements) {
  const auto lowest = static_cast<std::size_t>(std::ranges::min_element(face) - face.begin());
  for (std::size_t i = lowest + 2; i < lowest + face.size(); ++i)
    addTriangle(face[lowest], face[(i - 1) % face.size()], face[i % face.size()], apex, elements);
}

void addCones(Corners corners, std::span<const CellFace> faces, std::vector<Element>& elements) {
  const std::int32_t apex = std::ranges::min(corners);
  for (const CellFace& face : faces) {
    const std::array nodes = {corners[face[0]], corners[face[1]], corners[face[2]], corners[face[3]]};
    if (std::ranges::min(nodes) != apex) addFan(nodes, apex, elements);
  }
}

}  // namespace

const CellFacts& factsOf(CellShape shape) {
  static constexpr std::array<CellFacts, 13> facts = {{{"single points", 0, 1, true},
                                                       {"lines", 1, 2},
                                                       {"polylines", 1, 2, true},
                                                       {"triangles", 2, 3},
                                                       {"quadrilaterals", 2, 4},
                                                       {"pixels", 2, 4},
                                                       {"polygons", 2, 3, true},
                                                       {"triangle strips", 2, 3, true},
                                                       {"tetrahedra", 3, 4},
                                                       {"pyramids", 3, 5},
                                                       {"wedges", 3, 6},
                                                       {"hexahedra", 3, 8},
                                                       {"voxels", 3, 8}}};
  return facts.at(static_cast<std::size_t>(shape));
}

void cutIntoSimplices(CellShape shape, Corners corners, std::vector<Element>& elements) {
  const Corners c = corners;
  switch (shape) {
    case CellShape::Vertex: break;
    case CellShape::Line: elements.push_back({{c[0], c[1], -1, -1}}); break;
    case CellShape::Triangle: elements.push_back({{c[0], c[1], c[2], -1}}); break;
    case CellShape::Tetrahedron: elements.push_back({{c[0], c[1], c[2], c[3]}}); break;
    case CellShape::Polyline:
      for (std::size_t i = 1; i < c.size(); ++i) {
        if (c[i - 1] != c[i]) elements.push_back({{c[i - 1], c[i], -1, -1}});
      }
      break;
    case CellShape::Strip:
      for (std::size_t i = 0; i + 2 < c.size(); ++i)
        addTriangle(c[i + i % 2], c[i + 1 - i % 2], c[i + 2], -1, elements);
      break;
    case CellShape::Quadrilateral:
    case CellShape::Polygon: addFan(c, -1, elements); break;
    case CellShape::Pixel: addFan(std::array{c[0], c[1], c[3], c[2]}, -1, elements); break;
    case CellShape::Pyramid: addCones(c, pyramidFaces, elements); break;
    case CellShape::Wedge: addCones(c, wedgeFaces, elements); break;
    case CellShape::Hexahedron: addCones(c, hexahedronFaces, elements); break;
    case CellShape::Voxel:
      addCones(std::array{c[0], c[1], c[3], c[2], c[4], c[5], c[7], c[6]}, hexahedronFaces, elements);
      break;
  }
}

}  // namespace rotorlab
