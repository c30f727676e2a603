#pragma once

#include "core/mesh/indexed_mesh.h"

namespace rotorlab {

/// Solves Laplace's equation on a mesh, with linear elements and no flux through its boundary.
class Laplace {
 public:
  explicit Laplace(const IndexedMesh& mesh);

  /// `values` has NaN at the nodes that are free. A piece of the mesh without a fixed node gets 0.
  std::vector<double> solve(std::vector<double> values) const;

 private:
  // The stiffness matrix in compressed rows.
  std::vector<int> starts_;
  std::vector<int> columns_;
  std::vector<double> entries_;
};

}  // namespace rotorlab
