#include <fmt/core.h>
#include <rapidcheck.h>

#include <cmath>
#include <numbers>

#include "gpu/cardiac/measure/wave_front.h"
#include "tests/support/tissue.h"

namespace rotorlab {
namespace {

class TissueAgainstHost : public testing::TestWithParam<std::tuple<const char*, const char*>> {};

TEST_P(TissueAgainstHost, AgreesWithTwoModelsAndAScar) {
  const auto& [diffusion, precision] = GetParam();
  const Experiment experiment = tissueOf(
      fmt::format("cell.model=ten-tusscher border.cell.model=aliev-panfilov solver.diffusion={} "
                  "solver.precision={} solver.dt=0.02 "
                  "tissue.width=6 tissue.height=3 tissue.depth=1.5 tissue.dx=0.25 tissue.anisotropy=3 "
                  "tissue.fibre_turn=120",
                  diffusion, precision),
      {eventAt(0, "stimulate-block", "x=0 y=0 z=0 x2=1.5 y2=2 z2=1.5"),
       eventAt(0, "border", "x=5 y=3 z=1 radius=1.5"), eventAt(2, "obstacle", "x=3 y=1 z=0.5 radius=0.6")});
  const auto host = startRun(experiment, nullptr);
  host->advanceTo(9);
  const auto activation = fieldOf(*host, 1).values;
  ASSERT_GT(activation->at(14), 3) << "The wave has passed the scar.";
  for (const KernelShape shape : {KernelShape::Gpu, KernelShape::Cpu}) {
    auto run = runInShape(experiment, shape);
    run.advanceTo(9);
    EXPECT_LT(largestDifference(*host, run), 0.5);
    EXPECT_NEAR(fieldOf(run, 1).values->at(14), activation->at(14), 0.005);
    EXPECT_NEAR(fieldOf(run, 3).values->at(14), fieldOf(*host, 3).values->at(14), 1e-3);
    EXPECT_TRUE(std::isnan(fieldOf(run, 3).values->at(activation->size() - 3)))
        << "The other model has no such state.";
  }
}

INSTANTIATE_TEST_SUITE_P(Tissue, TissueAgainstHost,
                         testing::Combine(testing::Values("auto", "sparse"),
                                          testing::Values("single", "double")));

TEST(TissueKernels, TheStencilAndTheSparseMatrixAgreeOnABox) {
  const auto runWith = [](const std::string& diffusion) {
    return startRun(
        experimentOf(
            "scroll-wave",
            "tissue.width=24 tissue.height=20 solver.precision=double solver.diffusion=" + diffusion),
        testDevice());
  };
  const auto stencil = runWith("auto");
  const auto sparse = runWith("sparse");
  stencil->advanceTo(200);
  sparse->advanceTo(200);
  EXPECT_THAT(stencil->simulation().statistics().method, HasSubstr("stencil of 11"));
  EXPECT_THAT(sparse->simulation().statistics().method, HasSubstr("ELL matrix of 11"));
  EXPECT_LT(largestDifference(*stencil, *sparse), 1e-5);
}

TEST(TissueKernels, AgreeWithTheHostOnRandomShapes) {
  const auto device = testDevice();
  EXPECT_TRUE(rc::check([&] {
    const std::string shape = *rc::gen::element<std::string>(
        fmt::format("tissue.width={} tissue.height={} tissue.depth={}", *rc::gen::inRange(1, 40),
                    *rc::gen::inRange(1, 6), *rc::gen::inRange(1, 5)),
        fmt::format("tissue.shape=ventricle tissue.wall=2 tissue.length=9 tissue.diameter={}",
                    *rc::gen::inRange(6, 12)));
    const Experiment experiment =
        tissueOf(fmt::format("cell.model=aliev-panfilov solver.precision=double tissue.dx=1 "
                             "tissue.diffusion=0.5 tissue.anisotropy=3 "
                             "fibrosis.share=0.2 fibrosis.seed={} tissue.fibre_angle={} {}",
                             *rc::gen::inRange(0, 99), *rc::gen::inRange(-90, 90), shape),
                 {eventAt(0, "stimulate-box", "right=0.4"), eventAt(1, "border", "x=1 y=1 z=1 radius=3")});
    const auto host = startRun(experiment, nullptr);
    auto run = runInShape(experiment, *rc::gen::element(KernelShape::Gpu, KernelShape::Cpu), device);
    host->advanceTo(4);
    run.advanceTo(4);
    RC_ASSERT(largestDifference(*host, run) < 1e-4);
    RC_ASSERT(run.takeSamples().last(2) == host->takeSamples().last(2));
  }));
}

TEST(TissueKernels, AgreeWithTheHostOnRandomRingsToriRegionsAndFactors) {
  const auto device = testDevice();
  EXPECT_TRUE(rc::check([&] {
    const std::string height = fmt::format("tissue.height={} tissue.periodic={}", *rc::gen::inRange(2, 9),
                                           *rc::gen::element("none", "x", "y", "xy"));
    const std::string shape = *rc::gen::element<std::string>(
        fmt::format("tissue.shape=cable tissue.periodic={}", *rc::gen::element("none", "x")),
        "tissue.shape=sheet " + height, "tissue.depth=2 " + height);
    const Experiment experiment = tissueOf(
        fmt::format("cell.model=aliev-panfilov solver.precision=double tissue.dx=1 tissue.diffusion=0.5 "
                    "tissue.anisotropy=3 "
                    "spatial.cell.membrane.k=1+sin(x+y)/4 tissue.width={} tissue.fibre_angle={} {} {}",
                    *rc::gen::inRange(4, 40), *rc::gen::inRange(-90, 90), shape,
                    *rc::gen::element("", "region.a.where=x%5<2 region.a.cell.membrane.a=0.1",
                                      "spatial.tissue.diffusion=1/(1+x/9)", "scar.where=x+y>4and(x+y<6)")),
        {eventAt(0.3, "stimulate-box", "right=0.4 top=0.5"), eventAt(2, "obstacle", "x=3 y=1 radius=1"),
         eventAt(3, "set", "tissue.anisotropy=1"), eventAt(4, "erase", "x=3 y=1 radius=0.5")});
    const auto host = startRun(experiment, nullptr);
    auto run = runInShape(experiment, *rc::gen::element(KernelShape::Gpu, KernelShape::Cpu), device);
    RC_ASSERT(samplesUntil(run, 5).at("excited_percent") == samplesUntil(*host, 5).at("excited_percent"));
    RC_ASSERT(largestDifference(*host, run) < 1e-4);
  }));
}

TEST(TissueKernels, MemoryFollowsTheStateOfABoxAndTheTissueOfAShell) {
  const Statistics box = startRun(experimentOf("wuelfers-b"), testDevice())->simulation().statistics();
  EXPECT_EQ(box.nodes, 58'176);
  EXPECT_LE(box.solverBytes, box.stateBytes * 3 / 2);
  const auto bytesANode = [](const std::string& diameter) {
    const Experiment experiment =
        tissueOf("tissue.shape=atrium tissue.dx=1 tissue.anisotropy=2 tissue.diameter=" + diameter);
    const Statistics shell = startRun(experiment, testDevice())->simulation().statistics();
    return static_cast<double>(shell.solverBytes) / static_cast<double>(shell.nodes);
  };
  EXPECT_NEAR(bytesANode("150") / bytesANode("50"), 1, 0.05);
}

TEST(WaveFront, OfABallIsClosedAndHasItsArea) {
  constexpr double radius = 4;
  const auto domain = std::make_shared<Domain>(
      sampleDomain({41, 41, 0.25, "mm", 41}, {}, "test", [](Point) { return Site{label::tissue}; }));
  std::vector<float> values(domain->nodeCount());
  for (std::size_t node = 0; node < values.size(); ++node) {
    const Point at = domain->grid.positionOf(domain->indexOf(node));
    values[node] = static_cast<float>(radius - std::hypot(at.x - 5.03, at.y - 4.96, at.z - 5.01));
  }
  WaveFront front(domain, testDevice());
  const Interior rising = front.find(HostField(values), HostField(std::vector(values.size(), -9.0F)), 0);
  const std::span<const float> corners = rising.triangles->values();
  Surface surface;
  double area = 0;
  for (std::size_t i = 0; i < corners.size(); i += 18) {
    const auto side = [&](std::size_t a, std::size_t b) {
      return std::hypot(corners[i + a] - corners[i + b], corners[i + a + 1] - corners[i + b + 1],
                        corners[i + a + 2] - corners[i + b + 2]);
    };
    const double half = (side(0, 6) + side(6, 12) + side(12, 0)) / 2;
    area +=
        std::sqrt(std::max(0.0, half * (half - side(0, 6)) * (half - side(6, 12)) * (half - side(12, 0))));
    for (const std::size_t at : {i, i + 6, i + 12})
      surface.points.push_back({corners[at], corners[at + 1], corners[at + 2]});
    surface.triangles.push_back({i / 6, i / 6 + 1, i / 6 + 2});
  }
  EXPECT_NEAR(area / (4 * std::numbers::pi * radius * radius), 1, 0.005);
  EXPECT_EQ(refusalOf([&] { requireClosed(surface, "front"); }), "no error");
  EXPECT_EQ(rising.segments->size(), 0);
  EXPECT_EQ(front.find(HostField(values), HostField(std::vector(values.size(), 9.0F)), 0).triangles->size(),
            0)
      << "A falling wave has no front.";
}

// A cell with this many states takes its steps in pairs.
TEST(TinyTissue, TakesStepsInPairs) {
  const Experiment experiment = tissueOf(
      "cell.model=beeler-reuter tissue.width=1 tissue.height=0.5 tissue.depth=0.5 tissue.dx=0.25 "
      "solver.dt=0.04",
      {eventAt(0, "stimulate", "x=0 y=0 z=0 radius=0.8 duration=1")});
  const auto host = startRun(experiment, nullptr);
  auto run = runInShape(experiment, KernelShape::Gpu);
  host->advanceTo(2);
  run.advanceTo(2);
  EXPECT_GT(potentialsOf(run)[0], -20);
  EXPECT_LT(largestDifference(*host, run), 0.05);
}

TEST(TinyTissue, StepsATorusAndFindsItsTips) {
  const Experiment experiment = tissueOf(
      "cell.model=aliev-panfilov tissue.shape=sheet tissue.width=4 tissue.height=3 tissue.dx=0.5 "
      "tissue.periodic=xy tissue.start=spiral solver.dt=0.2");
  const auto host = startRun(experiment, nullptr);
  auto run = runInShape(experiment, KernelShape::Gpu);
  EXPECT_EQ(samplesUntil(run, 1).at("tips"), samplesUntil(*host, 1).at("tips"));
  EXPECT_LT(largestDifference(*host, run), 1e-3);
}

// Small enough for Oclgrind.
TEST(TinyTissue, RunsEveryKernelInBothShapesAndForms) {
  for (const std::string diffusion : {"auto", "sparse"}) {
    const Experiment experiment = tissueOf(
        "cell.model=aliev-panfilov tissue.width=3 tissue.height=2 tissue.depth=1 tissue.anisotropy=2 "
        "tissue.fibre_turn=60 tissue.start=scroll-z solver.dt=0.2 solver.diffusion=" +
            diffusion,
        {eventAt(0, "stimulate", "x=3 y=2 z=1 radius=0.6"), eventAt(0, "border", "x=0 y=0 z=0 radius=1")});
    const auto host = startRun(experiment, nullptr);
    host->advanceTo(1);
    for (const KernelShape shape : {KernelShape::Gpu, KernelShape::Cpu}) {
      auto run = runInShape(experiment, shape);
      run.advanceTo(1);
      EXPECT_LT(largestDifference(*host, run), 1e-3);
      EXPECT_NEAR(fieldOf(run, 2).values->at(0), fieldOf(*host, 2).values->at(0), 1e-5);
      EXPECT_GT(interiorOf(run).triangles->size(), 0);
    }
  }
}

}  // namespace
}  // namespace rotorlab
