#include <fmt/core.h>

#include <glm/gtc/quaternion.hpp>
#include <numeric>
#include <random>

#include "tests/support/meshes.h"

namespace rotorlab {
namespace {

constexpr const char* passiveCells = "cell.model=passive.mmt solver.precision=double ";

std::vector<double> stateOf(Run& run) {
  return run.simulation().save().get<double>("state/Vm");
}

/// The sum over the nodes of mass times potential times a weight.
double momentOf(Run& run, const std::function<double(glm::dvec3)>& weightAt) {
  const Coupling coupling = couplingAtStart(run.experiment());
  const std::vector<double> potentials = stateOf(run);
  double sum = 0;
  for (std::size_t node = 0; node < potentials.size(); ++node)
    sum += coupling.massOf(node) * potentials[node] * weightAt(vectorOf(coupling.domain().positionOf(node)));
  return sum;
}

double chargeOf(Run& run) {
  return momentOf(run, [](glm::dvec3) { return 1; });
}

TEST(Elements, HarmonicsOnASphereDecayAtTheirExactRates) {
  constexpr double radius = 5;
  constexpr double diffusion = 0.2;
  const SavedMesh sphere(trianglesOfSphere(radius, 4));
  const auto run =
      startRun(sphere.tissue(std::string(passiveCells) + "tissue.diffusion=0.2 solver.dt=0.005",
                             {eventAt(0, "stimulate", "x=0 y=0 z=5 radius=2 duration=1 ceiling=100")}),
               testDevice());
  const auto harmonics = [&] {
    std::vector<double> sizes;
    for (unsigned degree = 1; degree <= 4; ++degree)
      sizes.push_back(momentOf(*run, [&](glm::dvec3 at) { return std::legendre(degree, at.z / radius); }));
    return sizes;
  };
  run->advanceTo(2);
  const std::vector<double> before = harmonics();
  run->advanceTo(12);
  const std::vector<double> after = harmonics();
  for (std::size_t degree = 1; degree <= 4; ++degree) {
    const double exact = diffusion * static_cast<double>(degree * (degree + 1)) / (radius * radius);
    EXPECT_NEAR(std::log(before[degree - 1] / after[degree - 1]) / 10, exact, 0.01 * exact) << degree;
  }
}

TEST(Elements, CovarianceGrowsByTwiceTheTensorInIrregularTetrahedra) {
  const Mesh box = jittered(tetrahedraOfBox({12, 12, 12}, 0.5), 0.1);
  const glm::dvec3 fibre = glm::normalize(glm::dvec3(3, -2, 1));
  // A fibre need not have a length of 1.
  const SavedMesh saved(box, {fibresAlong(box, 7.0 * fibre)});
  const auto run =
      startRun(saved.tissue(std::string(passiveCells) + "tissue.diffusion=0.2 tissue.anisotropy=4",
                            {eventAt(0, "stimulate", "x=6 y=6 z=6 radius=1.5 duration=1 ceiling=100")}),
               testDevice());
  const auto spread = [&](glm::dvec3 way) {
    return momentOf(*run, [&](glm::dvec3 at) { return std::pow(glm::dot(at - 6.0, way), 2); }) /
           chargeOf(*run);
  };
  const glm::dvec3 across = glm::normalize(glm::dvec3(2, 3, 0));
  run->advanceTo(1);
  const std::array before = {spread(fibre), spread(across)};
  run->advanceTo(4);
  EXPECT_NEAR((spread(fibre) - before[0]) / 6, 0.2, 0.002);
  EXPECT_NEAR((spread(across) - before[1]) / 6, 0.05, 0.0005);
}

/// A block of tetrahedra, a wall of triangles that stands out from its edge, and a strand from the wall's
/// corner.
Mesh blockWallAndStrand() {
  Mesh mesh = tetrahedraOfBox({3, 2, 1}, 0.25);
  const auto join = [&](const Mesh& part) {
    std::vector<std::int32_t> numbers;
    for (const Point point : part.points) {
      const auto same =
          std::ranges::find(mesh.points, vectorOf(point), [](Point own) { return vectorOf(own); });
      numbers.push_back(static_cast<std::int32_t>(same - mesh.points.begin()));
      if (same == mesh.points.end()) mesh.points.push_back(point);
    }
    for (Element element : part.elements) {
      for (std::size_t corner = 0; corner < element.size(); ++corner)
        element.nodes[corner] = numbers[element.node(corner)];
      mesh.elements.push_back(element);
    }
  };
  join(movedBy(trianglesOfRectangle(3, 2, 0.25), [](glm::dvec3 at) { return at + glm::dvec3(3, 0, 0); }));
  join(movedBy(linesAlongX(3, 0.25), [](glm::dvec3 at) { return at + glm::dvec3(6, 0, 0); }));
  return mesh;
}

TEST(Elements, MixedKindsConserveChargeAndShareItByTheirVolumes) {
  const SavedMesh mixed(blockWallAndStrand());
  const Experiment experiment =
      mixed.tissue(std::string(passiveCells) + "tissue.diffusion=1 tissue.thickness=0.5 tissue.line_area=0.2",
                   {eventAt(0, "stimulate", "x=0 y=0 z=0 radius=1 duration=1 ceiling=100")});
  for (const auto& device : {testDevice(), std::shared_ptr<Device>()}) {
    const auto run = startRun(experiment, device);
    run->advanceTo(1);
    const double charge = chargeOf(*run);
    run->advanceTo(150);
    EXPECT_NEAR(chargeOf(*run), charge, 1e-11 * charge);
    const double level = charge / (3 * 2 * 1 + 3 * 2 * 0.5 + 3 * 0.2);
    EXPECT_THAT(stateOf(*run), testing::Each(testing::DoubleNear(level, 0.002 * level)));
  }
}

TEST(Elements, ATurnedAndRenumberedMeshGivesTheSameTimesOnItsNodes) {
  const Mesh plain = jittered(tetrahedraOfBox({6, 3, 1.5}, 0.3), 0.06);
  const glm::dvec3 fibre(0.8, 0.6, 0);
  const glm::dmat3 turn = glm::mat3_cast(glm::angleAxis(1.1, glm::normalize(glm::dvec3(1, 2, 3))));
  const Mesh moved = movedBy(plain, [&](glm::dvec3 at) { return turn * at + glm::dvec3(-40, 400, 7); });
  std::mt19937 random(static_cast<unsigned>(plain.points.size()));
  std::vector<std::int32_t> numbers(plain.points.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::shuffle(numbers, random);
  Mesh other = moved;
  for (std::size_t node = 0; node < numbers.size(); ++node) other.points[numbers[node]] = moved.points[node];
  for (Element& element : other.elements) {
    for (std::int32_t& node : element.nodes) node = numbers[node];
    std::ranges::shuffle(element.nodes, random);
  }
  std::ranges::shuffle(other.elements, random);

  const auto timesOn = [](const Mesh& mesh, glm::dvec3 direction, int node) {
    const auto run = startRun(SavedMesh(mesh, {fibresAlong(mesh, direction)})
                                  .tissue("cell.set=1 solver.precision=double solver.dt=0.01",
                                          {eventAt(0, "stimulate", fmt::format("node={} radius=2", node))}),
                              testDevice());
    run->advanceTo(25);
    return fieldOnFileNodes(*run, "activation");
  };
  const std::vector<float> expected = timesOn(plain, fibre, 0);
  const std::vector<float> found = timesOn(other, turn * -fibre, numbers[0]);
  EXPECT_GT(expected.back(), 5);
  for (std::size_t node = 0; node < numbers.size(); ++node)
    ASSERT_NEAR(found[numbers[node]], expected[node], 1e-4);
}

TEST(Elements, LinesAndRightTrianglesAreTheGridsOwnEquation) {
  const std::string cells = "cell.set=1 solver.dt=0.02 measure.maps=on ";
  const std::vector events = {eventAt(0, "stimulate-box", "right=0.1")};
  const auto crossing = [](const Experiment& experiment, double y) {
    const auto run = startRun(experiment, testDevice());
    run->advanceTo(45);
    return fieldAt(*run, "activation", {15, y, 0}) - fieldAt(*run, "activation", {10, y, 0});
  };
  const double cable =
      crossing(tissueOf(cells + "tissue.shape=cable tissue.width=20 tissue.dx=0.25", events), 0);
  EXPECT_NEAR(crossing(SavedMesh(linesAlongX(20, 0.25)).tissue(cells, events), 0), cable, 1e-3 * cable);
  EXPECT_NEAR(crossing(SavedMesh(trianglesOfRectangle(20, 1, 0.25)).tissue(cells, events), 0.5), cable,
              3e-3 * cable);
  // Refined, a coarse line is the same again.
  EXPECT_NEAR(crossing(SavedMesh(linesAlongX(20, 1)).tissue(cells + "tissue.refine=2", events), 0), cable,
              1e-3 * cable);
}

TEST(Elements, OneSliverSetsNeitherTheStepNorTheSpeed) {
  const Mesh plain = trianglesOfRectangle(10, 5, 0.25);
  const Mesh damaged = movedBy(
      plain, [](glm::dvec3 at) { return at == glm::dvec3(5, 2.5, 0) ? glm::dvec3(5.249999, 2.5, 0) : at; });
  const auto runOn = [](const Mesh& mesh) {
    auto run = startRun(SavedMesh(mesh).tissue("cell.set=1", {eventAt(0, "stimulate-box", "right=0.15")}),
                        testDevice());
    run->advanceTo(35);
    return run;
  };
  const auto expected = runOn(plain);
  const auto run = runOn(damaged);
  EXPECT_GE(run->parameters().number("solver.dt"), expected->parameters().number("solver.dt") / 3);
  EXPECT_NEAR(fieldAt(*run, "activation", {9, 2.5, 0}), fieldAt(*expected, "activation", {9, 2.5, 0}), 0.3);
  EXPECT_THAT(run->experiment().notices,
              testing::Contains(AllOf(HasSubstr("so thin"), HasSubstr("The thinnest is at (5."))));
}

TEST(Elements, ShortLinesJoinTwoLayersWithoutAddingTissue) {
  Mesh layers = trianglesOfRectangle(10, 2, 0.5);
  const auto count = static_cast<std::int32_t>(layers.points.size());
  for (Element triangle : std::vector(layers.elements)) {
    for (std::size_t corner = 0; corner < 3; ++corner) triangle.nodes[corner] += count;
    layers.elements.push_back(triangle);
  }
  for (std::int32_t node = 0; node < count; ++node) {
    layers.points.push_back(pointOf(vectorOf(layers.points[node]) + glm::dvec3(0, 0, 0.1)));
    layers.elements.push_back({{node, node + count, -1, -1}});
  }
  const auto run = startRun(SavedMesh(layers).tissue(passiveCells), testDevice());
  run->post(eventAt(0, "stimulate-where", "where=z<0.05 duration=1 strength=10 ceiling=100"));
  run->advanceTo(5);
  EXPECT_THAT(stateOf(*run), testing::Each(testing::DoubleNear(5, 1e-3)));
  EXPECT_NEAR(chargeOf(*run), 5 * 2 * 20, 1e-6);

  const SavedMesh tagged(layers,
                         {arrayOnElements(layers, "tag", [](glm::dvec3 at) { return at.z > 0.09 ? 2 : 1; })});
  for (const std::string scar : {"tissue.label.2=scar", "scar.where=tag>1"}) {
    const auto scarred = startRun(
        tagged.tissue("cell.set=1 " + scar, {eventAt(0, "stimulate-where", "where=z<0.05")}), testDevice());
    scarred->advanceTo(5);
    EXPECT_LT(fieldAt(*scarred, "activation", {5, 1, 0}), 2) << scar;
    EXPECT_TRUE(std::isnan(fieldAt(*scarred, "activation", {5, 1, 0.1}))) << scar;
  }
}

TEST(Niederer, TheSlabAsTetrahedraIsWithinThePublishedRange) {
  const Mesh slab = tetrahedraOfBox({20, 7, 3}, 0.1);
  const auto run =
      startRun(SavedMesh(slab).tissue(
                   "cell.model=ten-tusscher tissue.diffusion=0.095299 tissue.anisotropy=7.578 "
                   "activation.level=0 solver.dt=0.01",
                   {eventAt(0, "stimulate-block", "x=0 y=0 z=0 x2=1.5 y2=1.5 z2=1.5 strength=35.714")}),
               testDevice());
  run->advanceTo(49);
  EXPECT_THAT(fieldAt(*run, "activation", {20, 7, 3}), AllOf(testing::Gt(37.8), testing::Lt(48.7)));
}

}  // namespace
}  // namespace rotorlab
