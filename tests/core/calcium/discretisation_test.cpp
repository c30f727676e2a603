#include <fmt/core.h>

#include <numeric>

#include "core/calcium/calcium_problem.h"
#include "core/calcium/rbf_weights.h"
#include "core/geometry/surface_making.h"
#include "core/geometry/vectors.h"
#include "core/support/files.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

std::shared_ptr<const Discretisation> nodesOf(const std::string& changes) {
  return dynamic_cast<const CalciumProblem&>(*experimentOf("t-tubule", changes).problem).nodes();
}

double sumOf(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end());
}

TEST(Discretisation, HasThePapersPointSetsAndTheTrueVolumeAndAreas) {
  for (const auto& [spacing, volumes, papers] :
       {std::tuple{0.2, 4322, 3969}, {0.1, 31243, 30807}, {0.05, 235797, 234921}}) {
    for (const auto& [method, count] : {std::pair{"volumes", volumes}, {"meshless", papers}}) {
      const auto nodes = nodesOf(fmt::format("grid.h={} solver.method={}", spacing, method));
      EXPECT_EQ(nodes->nodeCount(), count);
      EXPECT_NEAR(sumOf(nodes->volumes), 27.728, 1e-8);
      EXPECT_NEAR(sumOf(nodes->tubuleAreas), 5.48, 1e-8);
      EXPECT_NEAR(sumOf(nodes->outerAreas), 3.96, 1e-8);
    }
  }
}

TEST(Discretisation, MultiquadricsGiveTheSevenPointStencilOnALattice) {
  for (const auto [h, shape] : {std::array{0.2, 300.0}, {0.05, 300.0}, {0.1, 10.0}}) {
    const std::vector<double> weights = multiquadricLaplacian(
        {{}, {h, 0, 0}, {-h, 0, 0}, {0, h, 0}, {0, -h, 0}, {0, 0, h}, {0, 0, -h}}, shape);
    for (const double weight : std::span(weights).subspan(1))
      EXPECT_NEAR(weight * h * h, 1, 1e-6 + 2 * h * h / (shape * shape));
  }
}

TEST(Discretisation, OnScatteredNodesTheLaplacianConverges) {
  const auto valueAt = [](Point at) { return std::exp(0.5 * at.x + at.y + 0.75 * at.z); };
  double before = 0.1;
  for (const double h : {0.2, 0.1, 0.05}) {
    const auto nodes =
        nodesOf(fmt::format("grid.h={} solver.method=meshless meshless.scatter=0.25 geometry.width={} "
                            "geometry.depth={} geometry.tubule_width=0",
                            h, 12 * h, 12 * h));
    double squares = 0;
    double count = 0;
    for (std::size_t node = 0; node < nodes->volumes.size(); ++node) {
      if (!nodes->isShifted(node)) continue;
      double sum = 0;
      for (std::size_t link = node * nodes->width; link < (node + 1) * nodes->width; ++link)
        sum += nodes->weights[link] *
               (valueAt(nodes->positionOf(static_cast<std::size_t>(nodes->neighbours[link]))) /
                    valueAt(nodes->positionOf(node)) -
                1);
      squares += std::pow(sum / 1.8125 - 1, 2);
      count += 1;
    }
    EXPECT_EQ(count, 729);
    EXPECT_LT(std::sqrt(squares / count), 0.6 * before) << h;
    before = std::sqrt(squares / count);
  }
}

TEST(Discretisation, OnScatteredNodesARunConvergesAndShowsItsImbalance) {
  const auto runWith = [](const std::string& changes) {
    const auto run = startRun(
        experimentOf("t-tubule", "geometry.width=1.6 geometry.depth=1.6 geometry.tubule_width=0 " + changes,
                     {eventAt(0, "scan", "x=0.8 y=0.8 z=0 z2=1.6")}),
        testDevice());
    Table found = samplesUntil(*run, 4);
    const DataTable scan = tablesOf(*run)[0];
    found.merge(tableOf(scan.columns, scan.rows));
    return found;
  };
  const Table exact = runWith("grid.h=0.04");
  const auto errorOf = [&](const Table& found) {
    double largest = 0;
    for (int i = 0; i <= 8; ++i) {
      const std::string column = fmt::format("at_{:.5g}_um", 0.2 * i);
      largest = std::max(largest, std::abs(found.at(column).back() - exact.at(column).back()));
    }
    return largest / (exact.at("at_1.6_um").back() - 0.1);
  };
  const Table fine = runWith("grid.h=0.1 solver.method=meshless meshless.scatter=0.25");
  EXPECT_LT(errorOf(fine), 0.5 * errorOf(runWith("grid.h=0.2 solver.method=meshless meshless.scatter=0.25")));
  EXPECT_LT(errorOf(fine), 1.1 * errorOf(runWith("grid.h=0.1"))) << "Hardly worse than on the lattice.";
  EXPECT_THAT(std::abs(fine.at("imbalance_uM").back() / fine.at("net_influx_uM").back()),
              AllOf(testing::Gt(1e-6), testing::Lt(0.02)));
}

TEST(Discretisation, NoNeighbourIsTakenAcrossTheLumen) {
  const auto nodes = nodesOf(
      "solver.method=meshless meshless.scatter=0.25 meshless.stencil=33 geometry.depth=1 "
      "geometry.tubule_width=0.1 grid.h=0.05 geometry.width=0.8");
  for (std::size_t link = 0; link < nodes->weights.size(); ++link) {
    const glm::dvec3 middle =
        (vectorOf(nodes->positionOf(link / nodes->width)) +
         vectorOf(nodes->positionOf(static_cast<std::size_t>(nodes->neighbours[link])))) /
        2.0;
    ASSERT_FALSE(nodes->weights[link] != 0 && std::abs(middle.x - 0.4) < 0.049 &&
                 std::abs(middle.y - 0.4) < 0.049 && middle.z > 0.201);
  }
}

void writeObj(const std::string& path, const Surface& surface) {
  std::string text;
  for (const Point point : surface.points) text += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
  for (const auto& corners : surface.triangles)
    text += fmt::format("f {} {} {}\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
  writeFile(path, text);
}

Experiment membraneFrom(const std::string& path, const std::string& changes) {
  Scenario scenario = loadScenario("t-tubule");
  Settings settings = settingsFrom(changes);
  settings["geometry.shape"] = {path};
  changeScenario(scenario, settings);
  return prepare(scenario);
}

TEST(Membrane, ABallHasItsTrueAreaOnEitherSideAndInAnyUnit) {
  const Grid grid{41, 41, 30, "", 41};
  std::vector<float> depths;
  forEachNodeOf(grid, [&](glm::ivec3 at, std::size_t /*node*/) {
    depths.push_back(500 - 30 * glm::distance(glm::vec3(at), glm::vec3(20)));
  });
  const TemporaryFolder folder;
  writeObj(folder / "ball.obj", zeroSurface(grid, depths));
  EXPECT_THAT(refusalOf([&] { membraneFrom(folder / "ball.obj", ""); }),
              AllOf(HasSubstr("ball.obj"), HasSubstr("geometry.unit")));
  for (const bool isInside : {true, false}) {
    const auto run = startRun(
        membraneFrom(folder / "ball.obj", isInside ? "geometry.unit=nm geometry.cytosol=inside grid.h=0.05"
                                                   : "geometry.unit=nm geometry.margin=0.25 grid.h=0.05"),
        nullptr);
    EXPECT_NEAR(numberOf(*run, "tubule_area_um2"), 3.1416, 0.01);
    EXPECT_NEAR(numberOf(*run, "volume_um3"), isInside ? 0.5236 : 3.375 - 0.5236, 0.005);
    EXPECT_THAT(run->takeNotices(), testing::ElementsAre(HasSubstr(isInside ? "point (100, 100, 100)"
                                                                            : "point (-150, -150, -150)")));
  }
}

TEST(Membrane, AnOpenSurfaceAndAThinGapAreNamed) {
  const TemporaryFolder folder;
  Surface boxes = boxSurface({0, 0, 0}, {1, 1, 0.5});
  for (const Point point : boxSurface({0, 0, 0.53}, {1, 1, 1}).points) boxes.points.push_back(point);
  for (const auto corners : std::vector(boxes.triangles))
    boxes.triangles.push_back({corners[0] + 8, corners[1] + 8, corners[2] + 8});
  writeObj(folder / "cleft.obj", boxes);
  EXPECT_THAT(noticesOf(*startRun(membraneFrom(folder / "cleft.obj", "grid.h=0.1"), nullptr)),
              AllOf(HasSubstr("0.03 µm wide"), HasSubstr("Lower grid.h from 0.1 to 0.03")));
  boxes.triangles.pop_back();
  writeObj(folder / "open.obj", boxes);
  EXPECT_THAT(refusalOf([&] { membraneFrom(folder / "open.obj", ""); }),
              AllOf(HasSubstr("is open"), HasSubstr("Fill the holes")));
}

TEST(Membrane, ThePublicMeshConservesCalcium) {
  if (corpus().empty()) GTEST_SKIP() << "ROTORLAB_CORPUS is not set.";
  const auto run = startRun(membraneFrom(corpus() / "geometry/cru_ttubule.ply", "grid.h=0.02"), testDevice());
  const Table series = samplesUntil(*run, 2);
  EXPECT_NEAR(numberOf(*run, "tubule_area_um2"), 0.112052, 1e-6);
  EXPECT_GT(series.at("net_influx_uM").back(), 0.1);
  EXPECT_NEAR(series.at("total_change_uM").back(), series.at("net_influx_uM").back(), 1e-7);
}

TEST(Membrane, TheBranchedTubuleIsResolvedAndHasMoreMembrane) {
  const auto run = startRun(experimentOf("t-tubule-branched"), testDevice());
  EXPECT_GT(numberOf(*run, "tubule_area_um2"), 7);
  EXPECT_LT(std::abs(samplesUntil(*run, 5).at("imbalance_uM").back()), 1e-6);
  EXPECT_EQ(noticesOf(*run), "");
}

}  // namespace
}  // namespace rotorlab
