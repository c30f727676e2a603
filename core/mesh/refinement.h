#pragma once

#include <functional>

#include "core/mesh/mesh.h"

namespace rotorlab {

/// A mesh whose elements know which element of another mesh they are a part of. Refining keeps the numbers of
/// its nodes, and adds new ones after them.
struct DerivedMesh : Mesh {
  std::vector<std::int32_t> sources;

  void add(const Element& element, std::int32_t source) {
    elements.push_back(element);
    sources.push_back(source);
  }
};

/// Halves every edge of the triangles and tetrahedra, which makes 4 or 8 of each. Lines stay as they are.
void refineOnce(DerivedMesh& mesh);

/// Cuts each line into as many equal pieces as `piecesOf` gives for its index.
void divideLines(DerivedMesh& mesh, const std::function<int(std::size_t element)>& piecesOf);

}  // namespace rotorlab
