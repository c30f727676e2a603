#include "core/cardiac/anatomy/coupling.h"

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

Coupling couplingOf(const Grid& grid, const std::vector<Site>& sites, double anisotropy,
                    Periodicity periodic = {}) {
  const auto domain = std::make_shared<Domain>(sampleDomain(grid, periodic, "test", [&](Point centre) {
    return sites[grid.nodeAt(static_cast<int>(centre.x), static_cast<int>(centre.y),
                             static_cast<int>(centre.z))];
  }));
  return {std::make_shared<RegionMap>(domain, domain->labels),
          {.conductivities = {0, 1, 0.4, 0}, .anisotropy = anisotropy}};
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
    const double result = applied(couplingOf(grid, std::vector(27, Site{label::tissue, fibre}), 4), v)[13];
    RC_ASSERT(std::abs(result - 2 * (0.25 + 0.75 * cosine * cosine)) < 1e-5);
  }));
}

TEST(Coupling, OnAnyShapeIsSymmetricAndDecaysNoFasterThanTheStableStepAssumes) {
  EXPECT_TRUE(rc::check([](unsigned seed) {
    constexpr double anisotropy = 20;
    std::mt19937 random(seed);
    const std::size_t dimensions = 1 + random() % 3;
    const Grid grid{5, dimensions > 1 ? 4 : 1, 1, "mm", dimensions > 2 ? 4 : 1};
    std::vector<Site> sites(grid.nodeCount());
    for (Site& site : sites) site = {static_cast<Label>(random() % 4), randomFibre(random)};
    for (const NodeIndex corner : {NodeIndex{0, 0}, {1, 0}, {0, 1}, {1, 1}}) {
      if (grid.contains(corner)) sites[grid.nodeAt(corner)].label = label::tissue;
    }
    const Coupling coupling =
        couplingOf(grid, sites, anisotropy, {random() % 2 == 0, random() % 2 == 0 && dimensions > 1});
    const auto product = [&](const std::vector<double>& a, const std::vector<double>& b) {
      double sum = 0;
      for (std::size_t node = 0; node < a.size(); ++node) sum += coupling.massOf(node) * a[node] * b[node];
      return sum;
    };
    std::vector<double> a(coupling.domain().nodeCount());
    std::vector<double> b(a.size());
    for (auto* values : {&a, &b})
      std::ranges::generate(*values, [&] { return std::normal_distribution()(random); });
    RC_ASSERT(std::abs(product(a, applied(coupling, b)) - product(b, applied(coupling, a))) < 1e-10);
    RC_ASSERT(product(a, applied(coupling, a)) < 0);
    const std::array bounds = {1.0, 1 + 1 / anisotropy, 3 / anisotropy + (1 - 1 / anisotropy) * 4 / 3};
    for (int i = 0; i < 30; ++i) a = applied(coupling, a);
    RC_ASSERT(-product(a, applied(coupling, a)) / product(a, a) <= 4 * bounds.at(dimensions - 1));
  }));
}

TEST(Coupling, AfterPaintingIsWhatItWouldBeFromScratch) {
  EXPECT_TRUE(rc::check([](unsigned seed) {
    std::mt19937 random(seed);
    const std::size_t dimensions = 1 + random() % 3;
    const Grid grid{7, dimensions > 1 ? 5 : 1, 1, "mm", dimensions > 2 ? 4 : 1};
    const auto domain = std::make_shared<Domain>(
        sampleDomain(grid, {random() % 3 == 0}, "test", [](Point) { return Site{label::tissue}; }));
    const Coupling::Rules rules{.conductivities = {0, 1, 0.4, 0}, .anisotropy = 3, .fibreAngle = 0.5};
    const auto painted = [&] {
      std::vector<Label> labels = domain->labels;
      for (Label& value : labels) {
        if (value != label::outside && random() % 5 == 0) value = static_cast<Label>(2 + random() % 2);
      }
      return labels;
    };
    const Coupling before(std::make_shared<RegionMap>(domain, painted()), rules);
    const Coupling after(std::make_shared<RegionMap>(before.regions()->relabelled(painted())), rules);
    const Coupling fresh(std::make_shared<RegionMap>(domain, after.regions()->labels()), rules);
    RC_ASSERT(after.regions()->codes() == fresh.regions()->codes());
    RC_ASSERT(after.regions()->cellCounts() == fresh.regions()->cellCounts());
    RC_ASSERT(after.regions()->tissueCount() == fresh.regions()->tissueCount());
    if (domain->isPeriodic()) return;
    const StencilTable table =
        after.stencilAfter(before, before.stencil().value_or(StencilTable())).value_or(StencilTable());
    std::vector<double> weights;
    for (const std::uint16_t row : table.rowOfNode)
      std::copy_n(table.weights.begin() + row * std::ssize(after.neighbours()), after.neighbours().size(),
                  std::back_inserter(weights));
    RC_ASSERT(weights == fresh.matrix(0, domain->nodeCount(), 1).weights);
  }));
}

}  // namespace
}  // namespace rotorlab
