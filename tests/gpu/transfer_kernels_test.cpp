#include <rapidcheck.h>

#include "core/support/random.h"
#include "tests/support/media.h"

namespace rotorlab {
namespace {

struct TransferTrial {
  Lattice lattice;
  Medium medium;
  std::vector<Ray> rays;
  Tracing tracing;
  Point observer;
};

TransferTrial randomTrial(NodeIndex size, int polar, int azimuths, Tracing tracing, int seed) {
  Random random(seed);
  Lattice lattice = cubicLattice(size.x, size.y, size.z, 1);
  lattice.dy = random.between(0.5, 2);
  for (double& height : lattice.heights) height += seed % 2 * random.between(0, 0.7);
  Medium medium = uniformMedium(lattice, 0, 0, 0);
  const double density = std::exp(random.between(-5, 5));
  for (double& extinction : medium.extinction) extinction = density * random.between(1, 2);
  medium.sunlight = medium.fromAbove;
  medium.sunDirection = directionOf(random.between(100, 180), random.between(0, 360));
  for (std::vector<double>* values : {&medium.epsilon, &medium.thermal, &medium.fromBelow, &medium.slopeBelow,
                                      &medium.fromAbove, &medium.sunlight}) {
    for (double& value : *values) value = random.between(0, 1);
  }
  return {lattice, medium, raySet(polar, azimuths), tracing,
          directionOf(random.between(0, 80) + 100 * (seed / 2 % 2), random.between(0, 360))};
}

TransferTrial withLine(TransferTrial trial) {
  trial.medium.bands = {{0, 0.6, 0.7, 1}, {1, 0.05, 0.2, 0.8}, {2, 0.01, 0.1, 0.3}};
  trial.medium.sunlight.clear();
  return trial;
}

TransferTrial withOpenSides(TransferTrial trial) {
  trial.lattice.isOpen = true;
  return trial;
}

/// By name: what a solver gives over three iterations.
Table findingsOf(TransferSolver& solver, const TransferTrial& trial) {
  solver.setMedium(std::make_shared<Medium>(trial.medium), trial.tracing);
  solver.write(stored::source, trial.medium.thermal);
  const std::vector<float> image = trial.lattice.isOpen
                                       ? std::vector<float>()
                                       : solver.emergentImage(trial.observer, trial.medium.bands.back());
  Table found = {{"operator", solver.approximateOperator()}, {"image", {image.begin(), image.end()}}};
  Iteration iteration;
  const Iteration::Outcome first = iteration.step(solver, {});
  found["J"] = solver.read(stored::meanIntensity);
  found["tally"] = {first.change,
                    first.tally.diffuseFlux[0],
                    first.tally.diffuseFlux[1],
                    first.tally.planes[1].meanIntensity,
                    first.tally.planes[0].sunlight,
                    1};
  iteration.step(solver, {});
  iteration.step(solver, {Splitting::Diagonal, Acceleration::None, 0});
  const auto shown = solver.field(Shown::Source);
  found["S"] = {shown->values().begin(), shown->values().end()};
  found["Hx"] = solver.moment(0);
  found["Hx"].push_back(0.25);  // The flux may cancel to nothing.
  return found;
}

/// What differs from the host solver by more than 1e-5, in any shape of the kernels.
std::string transferMismatches(const TransferTrial& trial, bool doublePrecision,
                               const std::shared_ptr<Device>& device = testDevice()) {
  const Table expected = findingsOf(*makeHostTransferSolver(trial.lattice, trial.rays), trial);
  std::string mismatches;
  for (const KernelShape shape : {KernelShape::Gpu, KernelShape::Cpu}) {
    // See startRadiativeOnDevice(), which never gives rusticl this shape.
    if (shape == KernelShape::Cpu && membersOf(device)[0].platform == "rusticl") continue;
    for (const auto& [name, values] : findingsOf(
             *makeDeviceTransferSolver(trial.lattice, trial.rays, doublePrecision, device, shape), trial)) {
      const double error = relativeError(values, expected.at(name));
      if (error > 1e-5)
        mismatches +=
            name + (shape == KernelShape::Gpu ? " on a GPU: " : " on a CPU: ") + formatExact(error) + "; ";
    }
  }
  return mismatches;
}

TEST(TransferKernels, AgreeWithTheHostOnRandomMedia) {
  EXPECT_TRUE(rc::check([device = testDevice()] {
    const TransferTrial trial = randomTrial(
        {*rc::gen::inRange(1, 20), *rc::gen::inRange(1, 7), *rc::gen::inRange(3, 8)}, *rc::gen::inRange(1, 5),
        *rc::gen::inRange(1, 7), *rc::gen::element(Tracing::Planes, Tracing::Rays),
        *rc::gen::resize(100, rc::gen::inRange(0, 100'000)));
    RC_ASSERT(transferMismatches(trial, *rc::gen::arbitrary<bool>(), device) == std::string());
  }));
}

TEST(TransferKernels, AgreeWithTheHostOnRandomLinesAndOpenBoxes) {
  EXPECT_TRUE(rc::check([device = testDevice()] {
    const bool isOpen = *rc::gen::arbitrary<bool>();
    TransferTrial trial = randomTrial(
        {*rc::gen::inRange(3, 20), *rc::gen::inRange(3, 7), *rc::gen::inRange(3, 6)}, *rc::gen::inRange(1, 5),
        *rc::gen::inRange(1, 7), isOpen ? Tracing::Planes : *rc::gen::element(Tracing::Planes, Tracing::Rays),
        *rc::gen::resize(100, rc::gen::inRange(0, 100'000)));
    if (isOpen) trial = withOpenSides(trial);
    if (!isOpen || *rc::gen::arbitrary<bool>()) trial = withLine(trial);
    RC_ASSERT(transferMismatches(trial, !isOpen && *rc::gen::arbitrary<bool>(), device) == std::string());
  }));
}

TEST(TinyTransfer, AgreesWithTheHostOnALineInAnOpenBox) {
  EXPECT_EQ(
      transferMismatches(withLine(withOpenSides(randomTrial({4, 3, 3}, 2, 1, Tracing::Planes, 1))), false),
      "");
}

TEST(TinyTransfer, AgreesWithTheHost) {
  EXPECT_EQ(transferMismatches(randomTrial({9, 2, 3}, 2, 1, Tracing::Planes, 1), false), "");
  EXPECT_EQ(transferMismatches(randomTrial({3, 3, 3}, 1, 3, Tracing::Rays, 2), false), "");
}

}  // namespace
}  // namespace rotorlab
