#include <fmt/core.h>
#include <rapidcheck.h>

#include "tests/support/meshes.h"

namespace rotorlab {
namespace {

TEST(MeshKernels, AgreeWithTheHostOnRandomMeshesAndPaint) {
  const auto device = testDevice();
  EXPECT_TRUE(rc::check([&] {
    const double width = *rc::gen::inRange(3, 24);
    const double height = *rc::gen::inRange(1, 5);
    const int kind = *rc::gen::inRange(0, 3);
    const Mesh mesh = jittered(kind == 0   ? linesAlongX(width, 1)
                               : kind == 1 ? trianglesOfRectangle(width, height, 1)
                                           : tetrahedraOfBox({width, height, 2}, 1),
                               0.01 * *rc::gen::inRange(0, 25));
    const Experiment experiment =
        SavedMesh(mesh, {fibresAlong(mesh, {3, *rc::gen::inRange(-9, 9), *rc::gen::inRange(-9, 9)})})
            .tissue(
                fmt::format("cell.model=aliev-panfilov solver.precision=double tissue.diffusion=0.5 {}",
                            *rc::gen::element("", "region.a.where=x%5<2 region.a.cell.membrane.a=0.1",
                                              "spatial.tissue.diffusion=1/(1+x/9)")),
                {eventAt(0.3, "stimulate-box", "right=0.4"), eventAt(2, "obstacle", "x=3 y=0 z=0 radius=1"),
                 eventAt(3, "set", "tissue.anisotropy=2"), eventAt(4, "erase", "x=3 y=0 z=0 radius=0.7")});
    const auto host = startRun(experiment, nullptr);
    auto run = runInShape(experiment, *rc::gen::element(KernelShape::Gpu, KernelShape::Cpu), device);
    RC_ASSERT(samplesUntil(run, 5).at("excited_percent") == samplesUntil(*host, 5).at("excited_percent"));
    RC_ASSERT(largestDifference(*host, run) < 1e-4);
  }));
}

// Ten Tusscher cells take their steps in pairs on a GPU.
TEST(MeshKernels, AgreeWithTheHostInSinglePrecisionWithManyStates) {
  const Mesh block = jittered(tetrahedraOfBox({6, 3, 1.5}, 0.25), 0.05);
  const Experiment experiment =
      SavedMesh(block, {fibresAlong(block, {2, 1, 1})})
          .tissue("cell.model=ten-tusscher solver.dt=0.02",
                  {eventAt(0, "stimulate-block", "x=0 y=0 z=0 x2=1.5 y2=2 z2=1.5")});
  const auto host = startRun(experiment, nullptr);
  host->advanceTo(9);
  ASSERT_GT(fieldAt(*host, "activation", {3.5, 2, 1}), 3);
  for (const KernelShape shape : {KernelShape::Gpu, KernelShape::Cpu}) {
    auto run = runInShape(experiment, shape);
    run.advanceTo(9);
    EXPECT_LT(largestDifference(*host, run), 0.5);
  }
}

// Small enough for Oclgrind.
TEST(TinyMesh, RunsEveryKernelInBothShapes) {
  const Mesh block = jittered(tetrahedraOfBox({3, 2, 0.5}, 0.5), 0.1);
  const Experiment experiment =
      SavedMesh(block, {fibresAlong(block, {2, 1, 0})})
          .tissue("cell.model=aliev-panfilov tissue.start=scroll-z measure.filaments=on solver.dt=0.1",
                  {eventAt(0, "stimulate", "x=3 y=2 z=0 radius=0.6"),
                   eventAt(0, "border", "x=0 y=0 z=0 radius=1")});
  const auto host = startRun(experiment, nullptr);
  const Table expected = samplesUntil(*host, 5);
  for (const KernelShape shape : {KernelShape::Gpu, KernelShape::Cpu}) {
    auto run = runInShape(experiment, shape);
    EXPECT_EQ(samplesUntil(run, 5).at("filaments").back(), expected.at("filaments").back());
    EXPECT_LT(largestDifference(*host, run), 1e-3);
    EXPECT_GT(interiorOf(run).triangles->size(), 0);
  }
}

}  // namespace
}  // namespace rotorlab
