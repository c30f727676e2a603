#include <fmt/core.h>
#include <rapidcheck.h>

#include <cmath>

#include "core/cardiac/cell/cell_parameters.h"
#include "tests/support/tissue.h"

namespace rotorlab {
namespace {

constexpr std::array shapes = {KernelShape::Gpu, KernelShape::Cpu};

class KernelsAgainstHost : public testing::TestWithParam<std::tuple<std::string, std::string>> {};

// An upstroke rises by up to 400 mV/ms, so 0.5 mV is about a microsecond of its timing.
TEST_P(KernelsAgainstHost, AgreeOnAWaveRoundAnObstacle) {
  const auto& [model, precision] = GetParam();
  const Experiment experiment =
      experimentOf("resting-sheet",
                   fmt::format("cell.model={} solver.precision={} tissue.dx=0.25 tissue.width=13.25 "
                               "tissue.height=9.75 tissue.anisotropy=2 "
                               "tissue.fibre_angle=33",
                               model, precision),
                   {eventAt(0, "stimulate", "x=1 y=1 x2=1 y2=6 radius=2"),
                    eventAt(0, "obstacle", "x=6 y=3 x2=7 y2=6 radius=1")});
  const auto host = startRun(experiment, nullptr);
  host->advanceTo(15);
  ASSERT_GT(potentialsOf(*host)[12], -60) << "The wave has left the stimulus.";
  for (const KernelShape shape : shapes) {
    auto run = runInShape(experiment, shape);
    run.advanceTo(15);
    const double difference = largestDifference(*host, run);
    RecordProperty(shape == KernelShape::Gpu ? "gpu_mV" : "cpu_mV", std::to_string(difference));
    EXPECT_LT(difference, 0.5);
  }
}

INSTANTIATE_TEST_SUITE_P(Sheet, KernelsAgainstHost,
                         testing::Combine(testing::ValuesIn(builtInCellModels()),
                                          testing::Values("single", "double")));

TEST(SheetKernels, AgreeWithTheHostOnRandomSizesFibresAndStrokes) {
  const auto device = testDevice();
  EXPECT_TRUE(rc::check([&] {
    const int nx = *rc::gen::inRange(2, 70);
    const int ny = *rc::gen::inRange(2, 20);
    const auto stroke = [&](const char* action) {
      return eventAt(
          *rc::gen::inRange(0, 3), action,
          fmt::format("x={} y={} x2={} y2={} radius={}", *rc::gen::inRange(0, nx), *rc::gen::inRange(0, ny),
                      *rc::gen::inRange(0, nx), *rc::gen::inRange(0, ny), *rc::gen::inRange(0, 40) / 10.0));
    };
    const Experiment experiment = experimentOf(
        "resting-sheet",
        fmt::format(
            "cell.model=aliev-panfilov solver.precision=double tissue.dx=1 tissue.width={} tissue.height={} "
            "tissue.diffusion=1 tissue.anisotropy=3 tissue.fibre_angle={}",
            nx, ny, *rc::gen::inRange(-90, 90)),
        {stroke("stimulate"), stroke("obstacle"), stroke("erase"), stroke("stimulate")});
    const auto host = startRun(experiment, nullptr);
    auto run = runInShape(experiment, *rc::gen::elementOf(shapes), device);
    host->advanceTo(5);
    run.advanceTo(5);
    RC_ASSERT(largestDifference(*host, run) < 1e-4);
    RC_ASSERT(samplesUntil(run, 5).at("excited_percent") == samplesUntil(*host, 5).at("excited_percent"));
  }));
}

class TipsOnADevice : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(SheetKernels, TipsOnADevice, testing::Values("auto", "sparse"));

TEST_P(TipsOnADevice, AreWhereTheHostFindsThem) {
  const Experiment experiment = experimentOf(
      "spiral", fmt::format("cell.model=aliev-panfilov tissue.width=35 tissue.height=30 solver.diffusion={}",
                            GetParam()));
  const auto host = startRun(experiment, nullptr);
  host->advanceTo(60);
  const std::vector<Marker> expected = fieldOf(*host, 0).overlay.markers;
  ASSERT_EQ(expected.size(), 1);
  for (const KernelShape shape : shapes) {
    auto run = runInShape(experiment, shape);
    run.advanceTo(60);
    const Overlay overlay = fieldOf(run, 0).overlay;
    ASSERT_EQ(overlay.markers.size(), 1);
    EXPECT_NEAR(overlay.markers[0].position.x, expected[0].position.x, 0.05);
    EXPECT_NEAR(overlay.markers[0].position.y, expected[0].position.y, 0.05);
    EXPECT_EQ(overlay.trails.at(0).points.size(), 61);
  }
}

TEST(SheetKernels, BlockCurrentsInTilesAndInASparseMatrixAsTheHostDoes) {
  for (const std::string form : {"auto", "sparse"}) {
    const Experiment experiment =
        experimentOf("wang-rotor", "tissue.width=10 tissue.height=10 solver.diffusion=" + form);
    const auto host = startRun(experiment, nullptr);
    auto run = runInShape(experiment, form == "auto" ? KernelShape::Cpu : KernelShape::Gpu);
    host->advanceTo(5);
    run.advanceTo(5);
    EXPECT_LT(largestDifference(*host, run), 0.5) << form;
  }
}

TEST(SheetKernels, TimeActivationsAsTheHostDoes) {
  const Experiment experiment = experimentOf(
      "resting-sheet", "tissue.width=15 tissue.height=13 solver.precision=double measure.maps=on",
      {eventAt(0.25, "stimulate", "x=3 y=3 radius=3")});
  const auto host = startRun(experiment, nullptr);
  host->advanceTo(70);
  for (const KernelShape shape : shapes) {
    auto run = runInShape(experiment, shape);
    run.advanceTo(70);
    EXPECT_THAT(fieldNamed(run, "activation"),
                testing::Pointwise(testing::FloatNear(0.01F), fieldNamed(*host, "activation")));
  }
}

TEST(SheetKernels, TakeAtMostOneAndAHalfTimesTheState) {
  const Statistics statistics =
      startRun(experimentOf("br-rotor", "tissue.dx=0.5 solver.favour=memory"), testDevice())
          ->simulation()
          .statistics();
  EXPECT_EQ(statistics.stateBytes, 256 * 256 * 8 * 4);
  EXPECT_LE(statistics.solverBytes, statistics.stateBytes * 3 / 2);
}

// Each tiling is compiled apart, and may round otherwise.
TEST(SheetKernels, OverlappingTilesGiveWhatSingleStepsDo) {
  for (const std::string model : {"beeler-reuter", "courtemanche"}) {
    const auto runFor = [&](const std::string& favour) {
      auto run = runInShape(
          experimentOf(
              "resting-sheet",
              fmt::format(
                  "cell.model={} solver.favour={} solver.precision=double solver.dt=0.03 tissue.dx=0.25 "
                  "tissue.width=17.75 tissue.height=13.25 tissue.anisotropy=2 tissue.fibre_angle=33",
                  model, favour),
              {eventAt(0, "stimulate", "x=6 y=6 radius=2"),
               eventAt(0, "obstacle", "x=9 y=3 x2=7 y2=9 radius=0.6")}),
          KernelShape::Gpu);
      run.advanceTo(12);
      EXPECT_EQ(run.simulation().statistics().method.ends_with("steps a launch"), favour == "speed");
      return run;
    };
    auto tiled = runFor("speed");
    auto plain = runFor("memory");
    EXPECT_LT(largestDifference(tiled, plain), 1e-5) << model;
  }
}

// Small enough for Oclgrind, which checks it for races and stray accesses.
TEST(TinySheet, RunsEveryKernelInBothShapes) {
  const Experiment experiment =
      experimentOf("spiral", "tissue.width=11.55 tissue.height=1.75 solver.dt=0.2",
                   {eventAt(0, "stimulate", "x=9 y=1 radius=1 duration=1"),
                    eventAt(0, "obstacle", "x=0 y=0 radius=0.4"), eventAt(1, "set", "measure.maps=on")});
  const auto host = startRun(experiment, nullptr);
  host->advanceTo(2);
  for (const KernelShape shape : shapes) {
    auto run = runInShape(experiment, shape);
    run.restore(run.save());
    run.advanceTo(2);
    EXPECT_LT(largestDifference(*host, run), 0.5);
  }
}

}  // namespace
}  // namespace rotorlab
