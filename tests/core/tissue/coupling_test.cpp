#include "core/tissue/coupling.h"

#include <rapidcheck.h>

#include <cmath>
#include <random>

#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

Direction randomFibre(std::mt19937& random) {
  std::normal_distribution<float> normal;
  const Direction raw = {normal(random), normal(random), normal(random)};
  const float length = std::hypot(raw[0], raw[1], raw[2]);
  return {raw[0] / length, raw[1] / length, raw[2] / length};
}

Coupling couplingOf(const Grid& grid, const std::vector<Voxel>& voxels, double anisotropy) {
  const auto anatomy = std::make_shared<Anatomy>(sampleAnatomy(grid, "test", [&](Point centre) {
    return voxels[grid.nodeAt(static_cast<int>(centre.x), static_cast<int>(centre.y),
                              static_cast<int>(centre.z))];
  }));
  return {anatomy, {.labels = anatomy->labels, .conductivities = {0, 1, 0.4}, .anisotropy = anisotropy}};
}

std::vector<double> applied(const Coupling& coupling, const std::vector<double>& v) {
  const EllMatrix matrix = coupling.matrix(0, v.size(), 1);
  std::vector<double> result(v.size());
  for (std::size_t entry = 0; entry < matrix.weights.size(); ++entry) {
    const std::size_t node = entry / coupling.neighbours().size();
    result[node] += matrix.weights[entry] * (v.at(static_cast<std::size_t>(matrix.columns[entry])) - v[node]);
  }
  return result;
}

TEST(Coupling, IsExactOnQuadraticsForAnyFibre) {
  EXPECT_TRUE(rc::check([](unsigned seed) {
    std::mt19937 random(seed);
    const Direction fibre = randomFibre(random);
    const Direction along = randomFibre(random);
    const Grid grid{3, 3, 1, "mm", 3};
    std::vector<double> v(27);
    for (std::size_t node = 0; node < v.size(); ++node) {
      const Point at = grid.positionOf(grid.indexOf(node));
      v[node] = std::pow(along[0] * at.x + along[1] * at.y + along[2] * at.z, 2);
    }
    const double cosine = fibre[0] * along[0] + fibre[1] * along[1] + fibre[2] * along[2];
    const double result = applied(couplingOf(grid, std::vector(27, Voxel{label::tissue, fibre}), 4), v)[13];
    RC_ASSERT(std::abs(result - 2 * (0.25 + 0.75 * cosine * cosine)) < 1e-5);
  }));
}

TEST(Coupling, OnAnyShapeIsSymmetricAndDecaysNoFasterThanTheStableStepAssumes) {
  EXPECT_TRUE(rc::check([](unsigned seed) {
    constexpr double anisotropy = 20;
    std::mt19937 random(seed);
    const Grid grid{5, 4, 1, "mm", 4};
    std::vector<Voxel> voxels(grid.nodeCount());
    for (Voxel& voxel : voxels) voxel = {static_cast<std::uint8_t>(random() % 4), randomFibre(random)};
    voxels[0].label = label::tissue;
    const Coupling coupling = couplingOf(grid, voxels, anisotropy);
    const auto product = [&](const std::vector<double>& a, const std::vector<double>& b) {
      double sum = 0;
      for (std::size_t node = 0; node < a.size(); ++node) sum += coupling.massOf(node) * a[node] * b[node];
      return sum;
    };
    std::vector<double> a(coupling.regions().size());
    std::vector<double> b(a.size());
    for (auto* values : {&a, &b})
      std::ranges::generate(*values, [&] { return std::normal_distribution()(random); });
    RC_ASSERT(std::abs(product(a, applied(coupling, b)) - product(b, applied(coupling, a))) < 1e-10);
    RC_ASSERT(product(a, applied(coupling, a)) < 0);
    for (int i = 0; i < 30; ++i) a = applied(coupling, a);
    RC_ASSERT(-product(a, applied(coupling, a)) / product(a, a) <=
              4 * (3 / anisotropy + (1 - 1 / anisotropy) * 4 / 3));
  }));
}

}  // namespace
}  // namespace rotorlab
