#include <fmt/core.h>
#include <rapidcheck.h>

#include "tests/support/tissue.h"

namespace rotorlab {
namespace {

TEST(AdaptiveKernels, AgreeWithTheHostOnRandomShapes) {
  const auto device = testDevice();
  EXPECT_TRUE(rc::check([&] {
    const std::string shape = *rc::gen::element<std::string>(
        fmt::format("tissue.width={} tissue.height={} tissue.depth={}", *rc::gen::inRange(1, 30),
                    *rc::gen::inRange(1, 5), *rc::gen::inRange(1, 4)),
        fmt::format("tissue.shape=ventricle tissue.wall=2 tissue.length=7 tissue.diameter={}",
                    *rc::gen::inRange(6, 10)));
    const Experiment experiment = tissueOf(
        fmt::format(
            "cell.model=aliev-panfilov solver.steps=adaptive solver.precision=double tissue.dx=1 "
            "tissue.diffusion=0.5 tissue.anisotropy=3 region.fast.where=x>3 region.fast.conductivity={} "
            "solver.dt={} tissue.fibre_angle={} {}",
            *rc::gen::inRange(1, 5), *rc::gen::element(0.02, 0.03, 0.05), *rc::gen::inRange(-90, 90), shape),
        {eventAt(0.1 * *rc::gen::inRange(0, 20), "stimulate-box", "right=0.1"),
         eventAt(4, "obstacle", "x=1 y=1 z=1 radius=1")});
    const auto host = startRun(experiment, nullptr);
    auto run = runInShape(experiment, *rc::gen::element(KernelShape::Gpu, KernelShape::Cpu), device);
    host->advanceTo(6);
    run.advanceTo(6);
    // A node at the very limit may take another pace, since only the device reads tables.
    RC_ASSERT(largestDifference(*host, run) < 0.02);
    const double updates = host->simulation().statistics().updates;
    RC_ASSERT(std::abs(run.simulation().statistics().updates - updates) < 0.01 * updates);
  }));
}

// Small enough for Oclgrind.
TEST(TinyTissue, TakesEveryPaceInBothShapes) {
  const Experiment experiment = tissueOf(
      "cell.model=aliev-panfilov solver.steps=adaptive solver.dt=0.08 tissue.width=5 tissue.height=1 "
      "tissue.depth=0.5 tissue.dx=0.5",
      {eventAt(1, "stimulate", "x=0 y=0 z=0 radius=0.6 duration=0.5")});
  const auto host = startRun(experiment, nullptr);
  host->advanceTo(3);
  for (const KernelShape shape : {KernelShape::Gpu, KernelShape::Cpu}) {
    auto run = runInShape(experiment, shape);
    run.advanceTo(2);
    run.restore(run.saveForGoingBack());
    run.advanceTo(3);
    EXPECT_LT(largestDifference(*host, run), 0.01);
  }
}

TEST(TinySheet, StepsInBandsAndWedges) {
  const Experiment experiment = experimentOf("spiral", "tissue.width=1.75 tissue.height=10.5 solver.dt=0.2");
  const auto host = startRun(experiment, nullptr);
  auto run = runInShape(experiment, KernelShape::Cpu);
  run.restore(run.saveForGoingBack());
  host->advanceTo(1);
  run.advanceTo(1);
  EXPECT_LT(largestDifference(*host, run), 0.01);
}

class EveryShapeOfKernel : public testing::TestWithParam<KernelShape> {};

TEST_P(EveryShapeOfKernel, StepsAShellAdaptivelyAsTheHostDoes) {
  const Experiment experiment = tissueOf(
      "cell.model=ten-tusscher solver.steps=adaptive tissue.shape=ventricle tissue.wall=1.2 tissue.length=6 "
      "tissue.diameter=7 "
      "tissue.dx=0.4 "
      "tissue.anisotropy=3 tissue.start=stimulus",
      {eventAt(3, "obstacle", "x=3 y=3 z=1 radius=1")});
  const auto host = startRun(experiment, nullptr);
  auto run = runInShape(experiment, GetParam());
  host->advanceTo(12);
  run.advanceTo(12);
  EXPECT_THAT(run.simulation().statistics().method, AllOf(HasSubstr("ELL"), HasSubstr("adaptive")));
  EXPECT_GT(samplesUntil(run, 12).at("excited_percent").back(), 30);
  EXPECT_LT(largestDifference(*host, run), 0.5);
}

TEST_P(EveryShapeOfKernel, GivesASheetTheSameNumbersInOneStepALaunchAsInSeveral) {
  const auto device = testDevice();
  const KernelShape shape = GetParam();
  EXPECT_TRUE(rc::check([&] {
    const std::string changes = fmt::format(
        "tissue.dx=0.5 tissue.width={} tissue.height={} solver.dt={} tissue.anisotropy=2 "
        "tissue.fibre_angle=30",
        *rc::gen::inRange(2, 20), *rc::gen::inRange(2, 70), *rc::gen::element(0.2, 0.15, 0.1, 0.04));
    const std::vector<Event> events = {eventAt(0, "stimulate-box", "right=0.3 duration=1")};
    auto several = runInShape(experimentOf("resting-sheet", changes, events), shape, device);
    // A map times every step.
    auto single =
        runInShape(experimentOf("resting-sheet", changes + " measure.maps=on", events), shape, device);
    several.advanceTo(3);
    single.advanceTo(3);
    RC_ASSERT(several.stateChecksum() == single.stateChecksum());
  }));
}

TEST_P(EveryShapeOfKernel, GoesBackToASheetThatStayedOnTheDevice) {
  auto run = runInShape(
      experimentOf("resting-sheet", "tissue.width=13 tissue.height=9", {eventAt(0, "stimulate", "x=2 y=2")}),
      GetParam());
  run.advanceTo(10);
  const std::string then = run.stateChecksum();
  const Run::Moment moment = run.saveForGoingBack();
  EXPECT_EQ(moment.state.heldBytes(), run.simulation().statistics().heldBytes);
  EXPECT_FALSE(moment.state.contains("state/Vm"));
  run.advanceTo(20);
  const std::string later = run.stateChecksum();
  run.restore(moment);
  EXPECT_EQ(run.stateChecksum(), then);
  run.advanceTo(20);
  EXPECT_EQ(run.stateChecksum(), later);
  const auto host = startRun(run.experiment(), nullptr);
  host->restore(moment);
  EXPECT_EQ(host->stateChecksum(), then);
}

INSTANTIATE_TEST_SUITE_P(Tissue, EveryShapeOfKernel,
                         testing::Values(KernelShape::Gpu, KernelShape::Cpu, KernelShape::WideCpu));

}  // namespace
}  // namespace rotorlab
