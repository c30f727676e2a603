#include <fmt/core.h>

#include "tests/support/meshes.h"

namespace rotorlab {
namespace {

/// The counts and sizes below were measured with VTK and NumPy in Python.
class RealHearts : public testing::Test {
 protected:
  void SetUp() override {
    if (corpus().empty()) GTEST_SKIP() << "ROTORLAB_CORPUS is not set.";
  }

  static Experiment heart(const std::string& file, const std::string& changes,
                          const std::vector<Event>& events = {}) {
    return tissueOfFile(corpus() / "hearts" / file, changes, events);
  }

  static double factOf(const Experiment& experiment, const std::string& key) {
    const Results& facts = problemOf(experiment).domain().facts;
    const auto found = std::ranges::find(facts, key, [](const auto& fact) { return fact.first; });
    return found == facts.end() ? NAN : std::get<double>(found->second);
  }
};

constexpr const char* asItIs = "tissue.method=elements tissue.refine=0 ";

TEST_F(RealHearts, HaveTheirCountsAndSizes) {
  const Experiment ventricles = heart("ventricles.vtu", asItIs);
  EXPECT_EQ(factOf(ventricles, "mesh/nodes"), 39'258);
  EXPECT_EQ(factOf(ventricles, "mesh/tetrahedra"), 162'590);
  EXPECT_NEAR(factOf(ventricles, "volume_mm3"), 144'760, 5);
  EXPECT_NEAR(factOf(heart("ventricles.vtu", "tissue.dx=1"), "volume_mm3"), 144'760, 1000);
  EXPECT_NEAR(factOf(heart("ventricles-surface.vtp", "tissue.dx=1"), "volume_mm3"), 144'760, 1000);

  const Experiment atria = heart("atria.elem.gz", asItIs);
  EXPECT_EQ(factOf(atria, "mesh/nodes"), 50'949);
  EXPECT_EQ(factOf(atria, "mesh/triangles"), 97'937);
  EXPECT_EQ(factOf(atria, "mesh/lines"), 21'567);
  EXPECT_NEAR(factOf(atria, "area_mm2"), 33'800, 5);
  EXPECT_THAT(atria.notices, testing::Not(testing::Contains(HasSubstr("pieces"))));

  EXPECT_EQ(factOf(heart("four-chambers.ele.gz", asItIs), "mesh/tetrahedra"), 128'976);
  EXPECT_NEAR(
      factOf(heart("four-chambers.node.gz", std::string(asItIs) + "tissue.keep_labels=30,31"), "volume_mm3"),
      77'700 + 212'500, 100);
  EXPECT_NEAR(factOf(heart("purkinje-sample.vtu", asItIs), "length_mm"), 14'770, 5);
}

// The file's fibres and coordinates come from the same rule in a separate program, which was told where the
// walls are.
TEST_F(RealHearts, GetTheFibresOfTheirFileByRule) {
  const Experiment given = heart("ventricles.vtu", asItIs);
  const Experiment computed = heart("ventricles.vtu", std::string(asItIs) + "tissue.fibre_rule=ventricles");
  std::vector<double> angles;
  for (std::size_t site = 0; site < problemOf(given).domain().fibres.size(); ++site) {
    const double cosine = glm::dot(fibreOfSite(problemOf(given).domain(), site),
                                   fibreOfSite(problemOf(computed).domain(), site));
    angles.push_back(glm::degrees(std::acos(std::min(1.0, std::abs(cosine)))));
  }
  std::ranges::sort(angles);
  EXPECT_LT(angles[angles.size() / 2], 2);
  EXPECT_LT(angles[angles.size() * 95 / 100], 10);
}

TEST_F(RealHearts, VoxelsAndRefinedElementsActivateTheVentriclesAlike) {
  const auto timesWith = [](const std::string& method) {
    const auto run =
        startRun(heart("ventricles.vtu", "cell.set=1 tissue.speed=0.6 tissue.speed_across=0.3 " + method,
                       {eventAt(0, "stimulate-where", "where=apicobasal<0.1")}),
                 testDevice());
    run->advanceTo(310);
    return fieldOnFileNodes(*run, "activation");
  };
  const std::vector<float> voxels = timesWith("tissue.method=voxels tissue.dx=0.8");
  const std::vector<float> elements = timesWith("tissue.method=elements tissue.refine=1");
  glm::dvec2 sums(0);
  for (std::size_t node = 0; node < voxels.size(); ++node)
    sums += glm::dvec2(std::abs(voxels[node] - elements[node]), elements[node]);
  EXPECT_LT(sums.x / sums.y, 0.1);
  EXPECT_NEAR(std::ranges::max(voxels) / std::ranges::max(elements), 1, 0.1);
}

}  // namespace
}  // namespace rotorlab
