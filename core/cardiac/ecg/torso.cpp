#include "core/cardiac/ecg/torso.h"

#include <fmt/core.h>

#include <Eigen/IterativeLinearSolvers>
#include <algorithm>

#include "core/geometry/vectors.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

constexpr std::array<glm::ivec3, 6> sixSteps = {
    {{0, 0, -1}, {0, -1, 0}, {-1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// Marks with 2 the filled cells that are joined to the first by their faces.
void markPiece(std::vector<std::uint8_t>& filled, const Grid& grid, glm::ivec3 first) {
  for (std::vector<glm::ivec3> open = {first}; !open.empty();) {
    const glm::ivec3 cell = open.back();
    open.pop_back();
    if (!grid.contains(nodeOf(cell)) || filled[grid.nodeAt(nodeOf(cell))] != 1) continue;
    filled[grid.nodeAt(nodeOf(cell))] = 2;
    for (const glm::ivec3 step : sixSteps) open.push_back(cell + step);
  }
}

}  // namespace

struct Torso::Equations {
  using Matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;
  Matrix conductances;
};

Torso::Torso(const Surface& skin, Point inside, double spacing) : equations_(std::make_unique<Equations>()) {
  const auto [low, high] = skin.bounds();
  const glm::dvec3 counts = glm::ceil((vectorOf(high) - vectorOf(low)) / spacing);
  const glm::dvec3 corner = (vectorOf(low) + vectorOf(high) - counts * spacing) / 2.0;
  const glm::ivec3 nodes = glm::ivec3(counts) + 1;
  grid_ = {nodes.x, nodes.y, spacing, "mm", nodes.z};
  Surface shifted = skin;
  for (Point& point : shifted.points) point = pointOf(vectorOf(point) - corner);
  std::vector<std::uint8_t> filled = voxelsInside(shifted, grid_);
  grid_.origin = pointOf(corner + spacing / 2);
  markPiece(filled, grid_,
            glm::ivec3(
                glm::clamp(glm::floor((vectorOf(inside) - corner) / spacing), glm::dvec3(-1), counts + 1.0)));

  cells_.assign(filled.size(), -1);
  forEachNodeOf(grid_, [&](glm::ivec3 index, std::size_t node) {
    if (filled[node] != 2) return;
    cells_[node] = static_cast<std::int32_t>(places_.size());
    places_.push_back(grid_.positionOf(nodeOf(index)));
  });
  std::vector<Eigen::Triplet<double>> entries;
  forEachNodeOf(grid_, [&](glm::ivec3 index, std::size_t node) {
    for (const glm::ivec3 step : sixSteps) {
      const std::int32_t other = cellAt(nodeOf(index + step));
      if (cells_[node] < 0 || other < 0) continue;
      entries.emplace_back(cells_[node], cells_[node], spacing);
      entries.emplace_back(cells_[node], other, -spacing);
    }
  });
  equations_->conductances.resize(std::ssize(places_), std::ssize(places_));
  equations_->conductances.setFromTriplets(entries.begin(), entries.end());
}

Torso::~Torso() = default;

bool Torso::contains(Point place) const {
  return cellAt(nodeOf(glm::round((vectorOf(place) - vectorOf(grid_.origin)) / grid_.spacing))) >= 0;
}

Torso::Spread Torso::spreadOf(Point place) const {
  const glm::dvec3 steps = glm::clamp((vectorOf(place) - vectorOf(grid_.origin)) / grid_.spacing, -9.0, 1e6);
  const glm::dvec3 fraction = glm::fract(steps);
  Spread spread{};
  double whole = 1e-300;
  for (int corner = 0; corner < 8; ++corner) {
    const std::int32_t cell = cellAt(nodeOf(glm::ivec3(glm::floor(steps)) + cubeCorner(corner)));
    if (cell < 0) continue;
    const glm::dvec3 shares = glm::mix(1.0 - fraction, fraction, glm::dvec3(cubeCorner(corner)));
    spread[static_cast<std::size_t>(corner)] = {cell, shares.x * shares.y * shares.z};
    whole += shares.x * shares.y * shares.z;
  }
  for (auto& entry : spread) entry.second /= whole;
  return spread;
}

Torso::Spread Torso::spreadNear(Point place) const {
  const Spread spread = spreadOf(place);
  if (std::ranges::any_of(spread, [](const auto& entry) { return entry.second > 0; })) return spread;
  const auto nearest = std::ranges::min_element(
      places_, {}, [&](Point cell) { return glm::distance(vectorOf(cell), vectorOf(place)); });
  return {{{nearest - places_.begin(), 1}}};
}

std::string Torso::fingerprint() const {
  return fmt::format("{} {}", grid_.spacing, Checksum().add(std::as_bytes(std::span(places_))).hex());
}

std::vector<double> Torso::solve(const std::vector<double>& currents, double tolerance) const {
  Eigen::ConjugateGradient<Equations::Matrix, Eigen::Lower | Eigen::Upper> solver(equations_->conductances);
  const Eigen::Map<const Eigen::VectorXd> given(currents.data(), std::ssize(currents));
  const Eigen::VectorXd balanced = given.array() - given.mean();
  const Eigen::VectorXd potentials = solver.setTolerance(tolerance).solve(balanced);
  return {potentials.begin(), potentials.end()};
}

}  // namespace rotorlab
