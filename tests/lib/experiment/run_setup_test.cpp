#include "lib/experiment/run_setup.h"

#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

TEST(Restart, KeepsSlidersThatStillMeanSomething) {
  RunSetup setup = setupOf(loadScenario("resting-sheet"), nullptr);
  setup.sliders = settingsFrom("cell.p.tau_d=0.3 tissue.anisotropy=2");
  setup.view.field = 2;
  EXPECT_EQ(restartOf(setup, {}).experiment.parameters.number("cell.p.tau_d"), 0.3);
  EXPECT_EQ(restartOf(setup, {}).view.field, 2);
  const RunSetup other = restartOf(setup, settingsFrom("cell.model=aliev-panfilov"));
  EXPECT_EQ(other.experiment.parameters.number("tissue.anisotropy"), 2);
  EXPECT_EQ(other.view.field, 0);
}

TEST(Restart, ShortensAStepThatASliderHasMadeUnstable) {
  RunSetup setup = setupOf(loadScenario("wang-breakup"), nullptr);
  setup.sliders = settingsFrom("tissue.diffusion=0.4");
  const RunSetup again = restartOf(setup, {});
  EXPECT_LT(again.experiment.parameters.number("solver.dt"), 0.05);
  EXPECT_THAT(again.experiment.scenario.notices, testing::ElementsAre(HasSubstr("solver.dt")));
  EXPECT_THAT(refusalOf([&] { restartOf(setup, settingsFrom("solver.dt=0.5")); }), HasSubstr("unstable"));
}

}  // namespace
}  // namespace rotorlab
