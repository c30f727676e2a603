#include <fmt/core.h>

#include "tests/support/meshes.h"

namespace rotorlab {
namespace {

constexpr const char* statedSpeeds =
    "cell.model=ten-tusscher tissue.speed=0.6 tissue.speed_across=0.3 measure.maps=on ";

/// Of a wave along x through a bar of 20 mm, from the mean times at 8 and 16 mm.
double speedAlongBar(const Experiment& experiment) {
  const auto run = startRun(experiment, testDevice());
  run->post(eventAt(0, "stimulate-where", "where=x<2.1"));
  run->advanceTo(62);
  const std::vector<float> times = fieldNamed(*run, "activation");
  std::array<glm::dvec3, 2> sums{glm::dvec3(0), glm::dvec3(0)};
  for (std::size_t node = 0; node < times.size(); ++node) {
    const double x = problemOf(experiment).domain().positionOf(node).x;
    if (std::abs(std::abs(x - 12) - 4) < 0.6) sums.at(x > 12 ? 1 : 0) += glm::dvec3(x, times[node], 1);
  }
  const glm::dvec3 difference = sums[1] / sums[1].z - sums[0] / sums[0].z;
  return difference.x / difference.y;
}

TEST(StatedSpeeds, AreMetOnACoarseGrid) {
  for (const std::string shape : {"tissue.shape=sheet", "tissue.shape=slab tissue.depth=1"}) {
    const std::string bar = statedSpeeds + shape + " tissue.width=20 tissue.height=1.5 tissue.dx=0.5 ";
    EXPECT_NEAR(speedAlongBar(tissueOf(bar)), 0.6, 0.006) << shape;
    EXPECT_NEAR(speedAlongBar(tissueOf(bar + "tissue.fibre_angle=90")), 0.3, 0.003) << shape;
  }
}

TEST(StatedSpeeds, AreMetOnRegularAndIrregularMeshes) {
  for (const Mesh& mesh : {tetrahedraOfBox({20, 2, 2}, 0.5), jittered(tetrahedraOfBox({20, 2, 2}, 0.5), 0.12),
                           jittered(trianglesOfRectangle(20, 4, 0.5), 0.12)}) {
    EXPECT_NEAR(speedAlongBar(SavedMesh(mesh, {fibresAlong(mesh, {1, 0, 0})}).tissue(statedSpeeds)), 0.6,
                0.03);
    EXPECT_NEAR(speedAlongBar(SavedMesh(mesh, {fibresAlong(mesh, {0, 1, 0})}).tissue(statedSpeeds)), 0.3,
                0.015);
  }
}

TEST(StatedSpeeds, ThatDependOnTheDirectionAcrossSlantedFibresAreReported) {
  const std::string slab =
      std::string(statedSpeeds) + "tissue.width=4 tissue.height=4 tissue.depth=2 tissue.dx=0.5 ";
  const auto spread = testing::Contains(HasSubstr("met only in the mean"));
  EXPECT_THAT(tissueOf(slab + "tissue.fibre_angle=45").notices, spread);
  EXPECT_THAT(tissueOf(slab).notices, testing::Not(spread));
}

TEST(StatedSpeeds, AreMetOnAMeshWhoseFibresAreAllZero) {
  const Mesh mesh = jittered(trianglesOfRectangle(20, 4, 0.5), 0.12);
  EXPECT_NEAR(speedAlongBar(SavedMesh(mesh, {fibresAlong(mesh, {0, 0, 0})})
                                .tissue("cell.set=1 tissue.speed=0.5 tissue.anisotropy=1")),
              0.5, 0.025);
}

TEST(StatedSpeeds, ARegionHasItsOwn) {
  EXPECT_NEAR(
      speedAlongBar(tissueOf("cell.model=ten-tusscher tissue.shape=cable tissue.width=20 tissue.dx=0.4 "
                             "tissue.speed=0.4 region.fast.where=x>4 region.fast.speed=0.9 measure.maps=on")),
      0.9, 0.02);
}

TEST(StatedSpeeds, BringTheCoarseNiedererSlabIntoThePublishedRange) {
  // These are the speeds of the benchmark's tissue on a fine grid.
  Scenario scenario = experimentOf("niederer", "tissue.dx=0.5").scenario;
  scenario.parameters.erase("tissue.diffusion");
  scenario.parameters.erase("tissue.anisotropy");
  changeScenario(scenario, settingsFrom("tissue.speed=0.6 tissue.speed_across=0.22"));
  const auto run = startRun(prepare(scenario), testDevice());
  run->advanceTo(50);
  EXPECT_THAT(fieldAt(*run, "activation", {20, 7, 3}), AllOf(testing::Gt(37.8), testing::Lt(48.7)));
}

TEST(StatedConductivities, GiveTheDiffusionOfTheNiedererBenchmark) {
  const Parameters parameters =
      tissueOf("tissue.width=2 tissue.height=2 tissue.depth=2 tissue.sigma=0.1334 tissue.sigma_across=0.0176")
          .parameters;
  EXPECT_NEAR(parameters.number("tissue.diffusion"), 0.0953, 1e-4);
  EXPECT_NEAR(parameters.number("tissue.anisotropy"), 7.58, 0.01);
}

TEST(StatedSpeeds, ThatContradictOrCannotBeMetAreRefused) {
  const auto refusalWith = [](const std::string& changes) {
    return refusalOf([&] { tissueOf("tissue.shape=sheet tissue.width=4 tissue.height=4 " + changes); });
  };
  EXPECT_THAT(refusalWith("tissue.speed=0.6 tissue.sigma=0.1"), HasSubstr("two ways to say the same"));
  EXPECT_THAT(refusalWith("tissue.speed=0.3 tissue.speed_across=0.6"), HasSubstr("fastest along the fibres"));
  EXPECT_THAT(refusalWith("cell.model=ten-tusscher tissue.dx=1 tissue.speed=0.01"),
              HasSubstr("too slow for a spacing of 1 mm"));
}

}  // namespace
}  // namespace rotorlab
