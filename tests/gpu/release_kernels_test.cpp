#include <fmt/core.h>
#include <rapidcheck.h>

#include "gpu/calcium/device_release_solver.h"
#include "tests/support/media.h"

namespace rotorlab {
namespace {

/// Every array of the state, the fields and the series.
Table wholeCellAfter(Run& run, Tick ticks) {
  run.advanceTo(ticks);
  Table found = tableOf(run.experiment().description().columns, run.takeSamples());
  const Snapshot snapshot = run.simulation().save();
  for (const auto& entry : snapshot.arrays()) {
    if (entry.first.starts_with("state/") || entry.first == "scan/brightness")
      found[entry.first] = snapshot.get<double>(entry.first);
  }
  for (std::size_t index = 0; index < run.experiment().description().fields().size(); ++index) {
    const FieldSample field = fieldOf(run, index);
    found[field.info.key] = {field.values->values().begin(), field.values->values().end()};
  }
  return found;
}

/// What differs from the host solver, in either shape of the kernels. All draw the same random numbers.
std::string releaseMismatches(const std::shared_ptr<Device>& device, const std::string& parameters,
                              Tick ticks, bool doublePrecision, double tolerance) {
  const Experiment experiment = prepare({.simulation = "calcium-cell",
                                         .parameters = settingsFrom(parameters),
                                         .events = {eventAt(0, "wave", "x=0 y=0 z=0 radius=1")}});
  const Table expected = wholeCellAfter(*startRun(experiment, nullptr), ticks);
  const auto& problem = dynamic_cast<const WholeCellProblem&>(*experiment.problem);
  std::string mismatches;
  for (const KernelShape shape : {KernelShape::Gpu, KernelShape::Cpu}) {
    Run run(experiment, problem.start(experiment.parameters,
                                      makeDeviceReleaseSolver(problem, doublePrecision, device, shape)));
    for (const auto& [name, values] : wholeCellAfter(run, ticks)) {
      if (const double error = relativeError(values, expected.at(name)); error > tolerance)
        mismatches += fmt::format("{} on a {}: {}; ", name, shape == KernelShape::Gpu ? "GPU" : "CPU", error);
    }
  }
  return mismatches;
}

TEST(ReleaseKernels, AgreeWithTheHostOnRandomCellsTransitionForTransition) {
  EXPECT_TRUE(rc::check([device = testDevice()] {
    const std::string parameters = fmt::format(
        "units.nx={} units.ny={} units.nz={} bath.calcium={} sr.load={} ryr.cooperativity={} scan.blur={} "
        "solver.seed={}",
        *rc::gen::inRange(1, 10), *rc::gen::inRange(1, 4), *rc::gen::inRange(1, 4),
        *rc::gen::element(0.0, 0.3), *rc::gen::inRange(750, 1100), *rc::gen::element(3.5, 7.0),
        *rc::gen::element("on", "off"), *rc::gen::arbitrary<std::uint32_t>());
    // Fields are in single precision.
    RC_ASSERT(releaseMismatches(device, parameters, 3, true, 2e-6) == std::string());
  }));
}

TEST(TinyWholeCell, AgreesWithTheHost) {
  EXPECT_EQ(releaseMismatches(testDevice(),
                              "units.nx=2 units.ny=2 units.nz=2 bath.calcium=0.2 solver.ticks_per_ms=10", 1,
                              false, 1e-3),
            "");
}

}  // namespace
}  // namespace rotorlab
