#include "core/mesh/laplace.h"

#include <Eigen/IterativeLinearSolvers>

#include "core/mesh/element_shape.h"

namespace rotorlab {

Laplace::Laplace(const IndexedMesh& mesh) : starts_{0} {
  for (std::size_t node = 0; node < mesh.points.size(); ++node) {
    const std::span<const std::int32_t> row = mesh.neighbours()[node];
    columns_.insert(columns_.end(), row.begin(), row.end());
    columns_.insert(std::lower_bound(columns_.begin() + starts_.back(), columns_.end(), node),
                    static_cast<int>(node));
    starts_.push_back(static_cast<int>(columns_.size()));
  }
  entries_.resize(columns_.size());
  for (const Element& element : mesh.elements) {
    const ElementShape shape(mesh, element);
    for (std::size_t a = 0; a < element.size(); ++a) {
      const auto first = columns_.begin() + starts_[element.node(a)];
      const auto last = columns_.begin() + starts_[element.node(a) + 1];
      for (std::size_t b = 0; b < element.size(); ++b) {
        entries_[static_cast<std::size_t>(std::lower_bound(first, last, element.nodes[b]) -
                                          columns_.begin())] +=
            shape.measure * glm::dot(shape.gradients[a], shape.gradients[b]);
      }
    }
  }
}

std::vector<double> Laplace::solve(std::vector<double> values) const {
  const Eigen::Index size = std::ssize(values);
  std::vector<double> entries = entries_;
  Eigen::VectorXd right = Eigen::VectorXd::Zero(size);
  // A fixed node moves to the right-hand side, and keeps only its diagonal, so the matrix stays symmetric.
  for (std::size_t row = 0; row < values.size(); ++row) {
    for (auto entry = static_cast<std::size_t>(starts_[row]);
         entry < static_cast<std::size_t>(starts_[row + 1]); ++entry) {
      const auto column = static_cast<std::size_t>(columns_[entry]);
      if (column == row || (std::isnan(values[row]) && std::isnan(values[column]))) continue;
      if (std::isnan(values[row])) right[static_cast<Eigen::Index>(row)] -= entries[entry] * values[column];
      entries[entry] = 0;
    }
  }
  using Matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;
  const Eigen::Map<const Matrix> matrix(size, size, std::ssize(entries), starts_.data(), columns_.data(),
                                        entries.data());
  Eigen::ConjugateGradient<Matrix, Eigen::Lower | Eigen::Upper> solver;
  const Eigen::VectorXd solution = solver.setTolerance(1e-7).compute(matrix).solve(right);
  for (std::size_t node = 0; node < values.size(); ++node) {
    if (std::isnan(values[node])) values[node] = solution[static_cast<Eigen::Index>(node)];
  }
  return values;
}

}  // namespace rotorlab
