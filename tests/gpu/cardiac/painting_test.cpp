#include "core/support/random.h"
#include "tests/support/tissue.h"

namespace rotorlab {
namespace {

class PaintedSolid : public testing::TestWithParam<const char*> {};

// A stroke changes only the nodes that it touches, whereas a restored run builds everything anew.
TEST_P(PaintedSolid, GoesOnAsIfItHadBeenBuiltWithThatPaint) {
  const Experiment experiment = tissueOf(
      std::string("cell.model=beeler-reuter tissue.dx=0.25 tissue.width=12 tissue.height=3 tissue.depth=2 "
                  "tissue.anisotropy=2 spatial.cell.drug.Is=1-x/30 ") +
          GetParam(),
      {eventAt(0, "stimulate-box", "right=0.3")});
  for (const KernelShape shape : {KernelShape::Cpu, KernelShape::Gpu}) {
    auto painted = runInShape(experiment, shape);
    const auto host = startRun(experiment, nullptr);
    Random random(1);
    for (const char* action : {"obstacle", "border", "obstacle", "erase", "border", "erase"}) {
      const Event stroke =
          eventAt(0, action, "radius=1.2 y=1.5 z=1 x=" + std::to_string(random.between(2, 7)));
      painted.post(stroke);
      host->post(stroke);
      painted.advanceTo(painted.tick() + 1);
      auto rebuilt = runInShape(painted.experiment(), shape);
      rebuilt.restore(painted.save());
      for (auto* run : {&rebuilt, host.get()}) run->advanceTo(painted.tick() + 1);
      painted.advanceTo(painted.tick() + 1);
      ASSERT_EQ(painted.stateChecksum(), rebuilt.stateChecksum()) << action;
      ASSERT_LT(largestDifference(painted, *host), 1) << action;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Diffusions, PaintedSolid,
                         testing::Values("solver.diffusion=auto", "solver.diffusion=sparse"));

}  // namespace
}  // namespace rotorlab
