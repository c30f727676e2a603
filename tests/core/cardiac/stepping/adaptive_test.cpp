#include <rapidcheck.h>

#include "core/cardiac/stepping/adaptive_steps.h"
#include "lib/experiment/step_error.h"
#include "tests/support/tissue.h"

namespace rotorlab {
namespace {

TEST(StepPlan, FillsTheTimeWithOddLongStepsAndAShortPassForEachStep) {
  EXPECT_TRUE(rc::check([] {
    const int steps = *rc::gen::inRange(1, 300);
    const int longest = *rc::gen::inRange(3, 40);
    const StepPlan plan = planSteps(steps, longest);
    RC_ASSERT(std::ssize(plan) == steps);
    int begun = 0;
    int reached = 0;
    for (int step = 0; step < steps; ++step) {
      const std::vector<StepPass>& passes = plan[static_cast<std::size_t>(step)];
      RC_ASSERT(std::ranges::count(passes, Pace::Long, &StepPass::pace) == (step == reached ? 1 : 0));
      for (const StepPass& pass : passes) {
        RC_ASSERT(pass.first == step && pass.length % 2 == 1 && pass.length <= longest);
        RC_ASSERT(pass.cellLength == (pass.pace == Pace::Slow ? steps : pass.length));
        if (pass.pace == Pace::Long) begun = std::exchange(reached, reached + pass.length);
      }
      RC_ASSERT(passes.back().pace == Pace::Short && passes.back().firstOfLong == begun);
    }
    RC_ASSERT(reached == steps);
  }));
}

Experiment lasting(Experiment experiment, double until) {
  experiment.scenario.until = until;
  return experiment;
}

class AdaptiveBeat : public testing::TestWithParam<const char*> {};

TEST_P(AdaptiveBeat, KeepsTheActivationsTheDurationsAndTheEcgOfFixedSteps) {
  const Experiment adaptive =
      lasting(tissueOf(std::string("solver.steps=adaptive tissue.width=20 tissue.height=6 tissue.depth=1.6 "
                                   "tissue.dx=0.4 tissue.diffusion=0.15 "
                                   "tissue.anisotropy=3 tissue.fibre_turn=90 ") +
                           GetParam(),
                       {eventAt(0, "stimulate", "x=0 y=0 z=0 radius=2"),
                        eventAt(0, "electrode", "x=20 y=3 z=1 distance=10")}),
              400);
  ASSERT_TRUE(hasAdaptiveSteps(adaptive));
  const Experiment fixed = withFixedSteps(adaptive);
  ASSERT_FALSE(hasAdaptiveSteps(fixed));
  ASSERT_EQ(fixed.parameters.number("solver.dt"), 0.02);
  const StepError error = stepErrorOf(adaptive, fixed, testDevice());
  EXPECT_GT(error.activationMs, 0);
  EXPECT_LT(error.activationOfAllowed, 1);
  EXPECT_LT(error.durationPercent, 1);
  EXPECT_LT(error.ecgPercent, 2);
}

INSTANTIATE_TEST_SUITE_P(
    Cells, AdaptiveBeat,
    testing::Values("cell.model=ten-tusscher", "cell.model=courtemanche",
                    "cell.model=ten-tusscher region.fast.where=x>8 region.fast.conductivity=3"));

TEST(AdaptiveSteps, KeepARotorsPeriod) {
  const Experiment adaptive = lasting(experimentOf("br-rotor", "solver.steps=adaptive"), 500);
  const StepError error = stepErrorOf(adaptive, withFixedSteps(adaptive), testDevice());
  EXPECT_LT(error.periodPercent, 1);
  EXPECT_LT(error.durationPercent, 1);
}

TEST(AdaptiveSteps, CountOneUpdateATickAtRestAndFewInABeat) {
  const auto run = startRun(tissueOf("cell.model=ten-tusscher solver.steps=adaptive tissue.width=12 "
                                     "tissue.height=3 tissue.depth=1.2 tissue.dx=0.4",
                                     {eventAt(3.31, "stimulate", "x=0 y=0 z=0 radius=1.2 duration=1.5")}),
                            testDevice());
  const auto updatesANodeUntil = [&](Tick tick) {
    const Statistics before = run->simulation().statistics();
    const auto ticks = static_cast<double>(tick - run->tick());
    run->advanceTo(tick);
    return (run->simulation().statistics().updates - before.updates) / static_cast<double>(before.nodes) /
           ticks;
  };
  EXPECT_THAT(updatesANodeUntil(400), AllOf(testing::Gt(2), testing::Lt(8))) << "Fixed steps would be 50.";
  EXPECT_EQ(updatesANodeUntil(420), 1);
}

TEST(AdaptiveSteps, ReplayExactlyFromEveryTickInBothKindsOfSnapshot) {
  // These cells fire by themselves, so a front appears where the device has not expected one.
  const Experiment experiment = tissueOf(
      "cell.model=beeler-reuter solver.steps=adaptive tissue.width=8 tissue.height=2 tissue.depth=1 "
      "tissue.dx=0.5 "
      "region.leaky.where=x<3 region.leaky.cell.ina.gNaC=0.03");
  for (const KernelShape shape : {KernelShape::Gpu, KernelShape::Cpu}) {
    auto run = runInShape(experiment, shape);
    const std::vector<double> excited = samplesUntil(run, 40).at("excited_percent");
    ASSERT_EQ(excited[3], 0);
    ASSERT_EQ(excited[40], 100);
    const std::string expected = run.stateChecksum();
    // This run expects a front at every tick, since it has just seen one.
    const Run::Moment busy = [&] {
      auto other = runInShape(experiment, shape);
      other.advanceTo(std::ranges::find_if(excited, [](double share) { return share > 30; }) -
                      excited.begin());
      return other.save();
    }();
    auto again = runInShape(experiment, shape);
    for (Tick tick = 0; tick < 40; ++tick) {
      const Run::Moment moment = tick % 2 == 0 ? again.save() : again.saveForGoingBack();
      again.restore(busy);
      again.advanceTo(busy.tick + 1);
      again.restore(moment);
      again.advanceTo(tick + 1);
    }
    EXPECT_EQ(again.stateChecksum(), expected);
  }
}

TEST(AdaptiveSteps, SayWhenTheGridLeavesThemNoRoom) {
  const auto run = startRun(
      tissueOf(
          "cell.model=ten-tusscher solver.steps=adaptive tissue.shape=cable tissue.width=2 tissue.dx=0.05"),
      nullptr);
  EXPECT_THAT(noticesOf(*run), HasSubstr("gain nothing"));
}

Experiment largeSheet(const std::string& changes = {}) {
  return tissueOf(
      "cell.model=ten-tusscher tissue.shape=sheet tissue.width=400 tissue.height=400 tissue.dx=0.4 " +
      changes);
}

TEST(AdaptiveSteps, AreTheDefaultOnlyForManyTriedCellsAndAStepThatWasNotChosen) {
  EXPECT_TRUE(hasAdaptiveSteps(largeSheet()));
  for (const char* change : {"solver.dt=0.02", "solver.scheme=euler", "border.cell.model=beeler-reuter"})
    EXPECT_FALSE(hasAdaptiveSteps(largeSheet(change))) << change;
  EXPECT_FALSE(hasAdaptiveSteps(tissueOf("cell.model=ten-tusscher tissue.width=9 tissue.height=9")));
  for (const char* paper : {"niederer", "wuelfers-e", "wang-rotor"})
    EXPECT_FALSE(hasAdaptiveSteps(experimentOf(paper)));
  EXPECT_THAT(refusalOf([] { largeSheet("solver.scheme=euler solver.steps=adaptive"); }),
              HasSubstr("rush-larsen"));
}

TEST(AdaptiveSteps, LeaveARunThatWasSavedBeforeThemAsItWas) {
  const Experiment fixed = largeSheet("solver.steps=fixed");
  Scenario saved = fixed.resolved();
  saved.parameters.erase("solver.steps");
  saved.asSaved.chosen.erase("solver.steps");
  const Experiment opened = prepare(parseScenario(formatScenario(saved), "old.toml"));
  EXPECT_FALSE(hasAdaptiveSteps(opened));
  EXPECT_EQ(opened.parameters.number("solver.dt"), 0.04);
  EXPECT_FALSE(hasAdaptiveSteps(prepare(opened.resolved()))) << "Saved again.";
  EXPECT_TRUE(hasAdaptiveSteps(prepare(largeSheet().resolved())));
}

}  // namespace
}  // namespace rotorlab
