#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/support/files.h"
#include "tests/support/tissue.h"

namespace rotorlab {
namespace {

double volumeOf(const std::vector<Label>& labels, Label wanted, double dx) {
  return static_cast<double>(std::ranges::count(labels, wanted)) * std::pow(dx, 3);
}

TEST(Niederer, ActivationTimesMatchTheSameSchemeAndThePublishedRange) {
  const std::vector<std::string> lines = split(readTextFile("tests/data/niederer_activation.csv"), '\n');
  for (std::size_t line = 1; line <= 3; ++line) {
    const std::vector<std::string> cells = split(lines[line], ',');
    ASSERT_EQ(cells[0] + cells[1], "fd_mirrortp06_epi");
    const auto run = startRun(experimentOf("niederer", "solver.dt=0.01 tissue.dx=" + cells[2]), testDevice());
    run->advanceTo(run->clock().tickAt(1.02 * std::stod(cells[11])));
    for (std::size_t point = 1; point <= 9; ++point) {
      const double expected = std::stod(cells[3 + point]);
      EXPECT_NEAR(numberOf(*run, fmt::format("activation_ms/P{}", point)), expected, 0.02 * expected)
          << cells[2];
    }
    if (cells[2] == "0.1") {
      EXPECT_THAT(numberOf(*run, "activation_ms/P8"), AllOf(testing::Gt(37.8), testing::Lt(48.7)));
    }
  }
}

TEST(Tissue, DiffusionAloneConservesOnAVentricleWithTurningFibresAndFibrosis) {
  const Experiment experiment = tissueOf(
      "cell.model=passive.mmt tissue.shape=ventricle tissue.dx=2 tissue.diffusion=3 tissue.anisotropy=5 "
      "fibrosis.share=0.1 fibrosis.size=6 solver.precision=double solver.dt=0.1",
      {eventAt(0, "stimulate-box", "right=0.3 roof=0.6 ceiling=100")});
  const Coupling coupling = couplingAtStart(experiment);
  for (const auto& device : {testDevice(), std::shared_ptr<Device>()}) {
    const auto run = startRun(experiment, device);
    const auto sumOfPowers = [&](int power) {
      const auto v = run->simulation().save().get<double>("state/Vm");
      double sum = 0;
      for (std::size_t node = 0; node < v.size(); ++node)
        sum += coupling.massOf(node) * std::pow(v[node], power);
      return sum;
    };
    run->advanceTo(1);
    const double total = sumOfPowers(1);
    const double squares = sumOfPowers(2);
    run->advanceTo(100);
    EXPECT_NEAR(sumOfPowers(1), total, 1e-11 * total);
    EXPECT_LT(sumOfPowers(2), 0.7 * squares) << "It has spread.";
  }
}

TEST(Shapes, HaveTheirVolumesAndFibres) {
  const Experiment ring = tissueOf("tissue.shape=ring tissue.dx=0.25");
  EXPECT_NEAR(
      volumeOf(problemOf(ring).domain().labels, label::tissue, 0.25) / (std::numbers::pi * (400 - 225) * 8),
      1, 0.005);

  const Experiment ventricle = tissueOf("tissue.shape=ventricle");
  const Domain& wall = problemOf(ventricle).domain();
  const auto capped = [](double a, double c) {
    return std::numbers::pi * a * a * (2 * c / 3 + 14 - std::pow(14, 3) / (3 * c * c));
  };
  EXPECT_NEAR(volumeOf(wall.labels, label::tissue, 0.5) / (capped(30, 56) - capped(21, 47)), 1, 0.005);
  const auto helixAngle = [&](int i) {
    return std::asin(wall.fibres[wall.grid.nodeAt(i, 60, 112)][2]) * 180 / std::numbers::pi;
  };
  EXPECT_NEAR(helixAngle(102), 56, 3);
  EXPECT_NEAR(helixAngle(119), -56, 3);

  const Experiment atrium = tissueOf("tissue.shape=atrium");
  const Domain& shell = problemOf(atrium).domain();
  const auto isPierced = [&](int k) { return shell.nodeAt({shell.grid.nx / 2, shell.grid.ny / 2, k}) < 0; };
  EXPECT_TRUE(isPierced(2)) << "The valve.";
  EXPECT_FALSE(isPierced(shell.grid.nz - 3)) << "The roof.";
}

TEST(Regions, FibrosisHasItsShareAndFollowsItsSeed) {
  const auto labelsWith = [](const std::string& changes) {
    const Experiment experiment = tissueOf("tissue.dx=1 fibrosis.share=0.3 " + changes);
    return couplingAtStart(experiment).regions()->labels();
  };
  EXPECT_NEAR(volumeOf(labelsWith(""), label::scar, 1) / (60 * 60 * 12), 0.3, 0.02);
  EXPECT_EQ(labelsWith("fibrosis.seed=1"), labelsWith(""));
  EXPECT_NE(labelsWith("fibrosis.seed=2"), labelsWith(""));
  EXPECT_EQ(volumeOf(labelsWith("fibrosis.within=border"), label::scar, 1), 0);
}

constexpr const char* strand =
    "cell.set=1 tissue.width=30 tissue.height=1 tissue.depth=1 tissue.dx=0.25 solver.dt=0.02 ";

/// When a wave from one end of a strand reaches the other; NaN if it does not.
double crossingTime(const std::string& changes, std::vector<Event> events) {
  events.push_back(eventAt(1, "stimulate-box", "right=0.06"));
  const auto run = startRun(tissueOf(strand + changes, events), testDevice());
  run->advanceTo(250);
  return numberOf(*run, "activation_ms/P3") - 1;
}

TEST(Regions, HaveTheirOwnConductivityAndConstantsAndScarBlocks) {
  const Event all = eventAt(0, "border", "x=15 y=0 z=0 radius=20");
  const Event wall = eventAt(0, "obstacle", "x=15 y=0 z=0 radius=2");
  const double healthy = crossingTime("", {});
  EXPECT_EQ(crossingTime("border.conductivity=1", {all}), healthy);
  EXPECT_NEAR(crossingTime("border.conductivity=0.5", {all}) / healthy, std::numbers::sqrt2, 0.06);
  EXPECT_EQ(crossingTime("border.conductivity=1 border.cell.p.tau_d=0.3", {all}),
            crossingTime("cell.p.tau_d=0.3", {}));
  EXPECT_TRUE(std::isnan(crossingTime("", {wall})));
  EXPECT_EQ(crossingTime("", {wall, eventAt(1, "erase", "x=15 y=0 z=0 radius=3")}), healthy);
}

TEST(Tissue, ReplaysAndRestoresBitForBitWhilePainted) {
  const std::vector<Event> events = {
      eventAt(0, "pacemaker", "x=1 y=1 z=1 radius=2 period=20"),
      eventAt(6, "obstacle", "x=3 y=3 z=1 radius=1"), eventAt(6, "erase", "x=3 y=3 z=1 radius=0.5"),
      eventAt(9, "border", "x=5 y=2 z=1 radius=2"), eventAt(12, "set", "tissue.anisotropy=3")};
  const Experiment whole = tissueOf(
      "tissue.width=9 tissue.height=7 tissue.depth=2 tissue.fibre_turn=90 border.cell.model=aliev-panfilov",
      events);
  const auto straight = startRun(whole, testDevice());
  straight->advanceTo(6);
  const auto moment = straight->save();
  straight->advanceTo(30);

  Experiment bare = whole;
  bare.scenario.events.clear();
  const auto watched = startRun(bare, testDevice());
  for (Event event : events) {
    watched->advanceTo(watched->clock().tickAt(std::exchange(event.time, 0)));
    watched->post(event);
    fieldOf(*watched, 0);
    interiorOf(*watched);
  }
  watched->advanceTo(30);
  EXPECT_EQ(watched->stateChecksum(), straight->stateChecksum());
  straight->restore(moment);
  straight->advanceTo(30);
  EXPECT_EQ(watched->stateChecksum(), straight->stateChecksum());
}

TEST(Tissue, AGridTooLargeForTheComputerIsRefusedWithARemedy) {
  EXPECT_THAT(refusalOf([] { tissueOf("tissue.dx=0.005"); }),
              AllOf(HasSubstr("12001 x 12001 x 2401 nodes"), HasSubstr("Raise tissue.dx")));
}

}  // namespace
}  // namespace rotorlab
