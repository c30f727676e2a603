#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/geometry/grid.h"

namespace rotorlab {

/// A line, a triangle or a tetrahedron, by the indices of its nodes. Those that it lacks are -1.
struct Element {
  std::array<std::int32_t, 4> nodes{-1, -1, -1, -1};

  /// 2, 3 or 4.
  std::size_t size() const { return 2U + (nodes[2] >= 0 ? 1U : 0U) + (nodes[3] >= 0 ? 1U : 0U); }
  std::size_t node(std::size_t corner) const { return static_cast<std::size_t>(nodes[corner]); }
  std::span<const std::int32_t> corners() const { return std::span(nodes).first(size()); }

  bool operator==(const Element&) const = default;
};

/// Elements of any of the three kinds, mixed.
struct Mesh {
  std::vector<Point> points;
  std::vector<Element> elements;
};

/// A number or a vector for each node or each element of a mesh.
struct MeshArray {
  std::string name;
  bool isOnNodes = false;
  std::size_t components = 1;  ///< 1 or 3.
  std::vector<float> values;
};

/// A mesh as its file has it: in the file's unit, with every node in the file's order, whether or not an
/// element uses it. Its points are finite, its elements name only nodes that exist, and its arrays are full.
struct MeshFile : Mesh {
  /// What a format without named arrays says of its elements is called "tag" and "fibre".
  std::vector<MeshArray> arrays;
  std::int64_t firstNumber = 0;           ///< By which the file calls its first node.
  std::vector<std::int64_t> nodeNumbers;  ///< Empty if the others simply count on from there.
  /// The nodes of cells of a higher order that are not corners, each with an element of its cell.
  std::vector<std::pair<std::int32_t, Element>> curvedNodes;
  std::vector<std::uint32_t> cellOfElement;  ///< Empty if each of the file's cells is one element.
  std::size_t cellCount = 0;
  std::map<int, std::string> tagNames;  ///< If the file names its tags.
  std::string format;                   ///< Such as "openCARP", for messages.
  std::string usualUnit;                ///< "um" if the format prescribes that; else empty.
  std::vector<std::string> notices;     ///< What its reader had to assume or leave out.
};

}  // namespace rotorlab
