#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "tests/support/tissue.h"

namespace rotorlab {
namespace {

constexpr double spacing = 0.25;
constexpr int side = 160;

/// Cells with no currents, and a raised disc in the middle.
std::unique_ptr<Run> passiveSheet(const std::string& changes, const std::vector<Event>& events) {
  Scenario scenario{
      .simulation = "cardiac",
      .parameters = settingsFrom(
          "cell.model=passive.mmt tissue.width=40 tissue.height=40 tissue.dx=0.25 solver.dt=0.05 " + changes),
      .events = events,
      .files = {
          {"passive.mmt", "[[model]]\nc.V = 0\n[c]\ndot(V) = 0\n  in [mV]\n  label membrane_potential"}}};
  scenario.events.push_back(eventAt(0, "stimulate", "x=20 y=20 radius=2 duration=1 ceiling=100"));
  auto run = startRun(prepare(scenario), nullptr);
  run->advanceTo(1);
  return run;
}

/// The sum of V, and its second moments about the middle. A node weighs a quarter for each of its squares.
struct Moments {
  double total = 0, xx = 0, yy = 0, xy = 0;

  explicit Moments(Run& run) {
    const Snapshot snapshot = run.simulation().save();
    const auto v = snapshot.get<double>("state/Vm");
    const TissueProblem& problem = problemOf(run.experiment());
    const Coupling coupling(
        std::make_shared<RegionMap>(problem.setup()->domain, snapshot.get<Label>("state/labels")),
        problem.rulesOf(run.parameters()));
    for (std::size_t node = 0; node < v.size(); ++node) {
      const double mass = v[node] * coupling.massOf(node);
      const auto [row, column] = std::div(static_cast<int>(node), side);
      const double x = column * spacing - 20;
      const double y = row * spacing - 20;
      total += mass;
      xx += mass * x * x;
      yy += mass * y * y;
      xy += mass * x * y;
    }
  }
};

TEST(Diffusion, CovarianceGrowsByTwiceTheTensorAtAnyFibreAngle) {
  for (const double degrees : {0, 33, 90, -60}) {
    const auto run = passiveSheet(
        fmt::format("tissue.diffusion=0.2 tissue.anisotropy=4 tissue.fibre_angle={}", degrees), {});
    const Moments before(*run);
    run->advanceTo(11);
    const Moments after(*run);
    const double c = std::cos(degrees * std::numbers::pi / 180);
    const double s = std::sin(degrees * std::numbers::pi / 180);
    EXPECT_NEAR((after.xx - before.xx) / before.total / 20, 0.2 * c * c + 0.05 * s * s, 1e-9);
    EXPECT_NEAR((after.yy - before.yy) / before.total / 20, 0.2 * s * s + 0.05 * c * c, 1e-9);
    EXPECT_NEAR((after.xy - before.xy) / before.total / 20, 0.15 * s * c, 1e-9);
  }
}

TEST(Diffusion, NothingLeaksThroughEdgesOrObstacles) {
  const auto run = passiveSheet("tissue.diffusion=0.4 tissue.anisotropy=5 tissue.fibre_angle=33",
                                {eventAt(0, "obstacle", "x=22 y=0 x2=25 y2=40 radius=0.5"),
                                 eventAt(0, "obstacle", "x=18 y=18 radius=1"),
                                 eventAt(0, "stimulate", "x=0 y=1 radius=3 duration=1 ceiling=100")});
  const Moments before(*run);
  run->advanceTo(100);
  EXPECT_NEAR(Moments(*run).total, before.total, 1e-11 * before.total);
  EXPECT_EQ(potentialsOf(*run)[80 * side + 100], 0) << "Behind the wall.";
}

}  // namespace
}  // namespace rotorlab
