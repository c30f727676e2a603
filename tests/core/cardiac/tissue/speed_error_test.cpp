#include <regex>

#include "lib/experiment/run_setup.h"
#include "tests/support/tissue.h"

namespace rotorlab {
namespace {

using ::testing::Not;

Experiment faultOf(const std::string& name, const std::string& changes = {}) {
  return experimentOf("tests/data/faults/" + name, changes);
}

std::string noticesAtStartOf(const Experiment& experiment) {
  return noticesOf(*startRun(experiment, testDevice()));
}

/// The speed of a wave in a cable of real tissue, and the error that was estimated for it.
std::pair<double, double> speedAndEstimateOf(const std::string& changes) {
  const auto run =
      startRun(experimentOf("resting-sheet", "tissue.shape=cable tissue.width=16 measure.maps=on " + changes,
                            {eventAt(0, "stimulate-box", "right=0.12 strength=50 duration=2")}),
               testDevice());
  run->advanceTo(run->clock().tickAt(70));
  const std::vector<float> times = fieldNamed(*run, "activation");
  const std::size_t middle = times.size() / 2;
  return {4 / (times.at(middle + middle / 2) - times.at(middle)), numberOf(*run, "speed_error_percent")};
}

class SpeedErrorOf : public testing::TestWithParam<const char*> {};

TEST_P(SpeedErrorOf, IsThatOfARealWaveAgainstAConvergedOne) {
  const std::string model = std::string("tissue.diffusion=0.1 cell.model=") + GetParam();
  const double truth = speedAndEstimateOf(model + " tissue.dx=0.02 solver.dt=0.0005").first;
  for (const char* grid :
       {" tissue.dx=0.4 solver.dt=0.02", " tissue.dx=0.2 solver.dt=0.04", " tissue.dx=0.1 solver.dt=0.005"}) {
    const auto [speed, estimate] = speedAndEstimateOf(model + grid);
    EXPECT_NEAR(estimate, 100 * (1 - speed / truth), 2) << grid;
  }
}

INSTANTIATE_TEST_SUITE_P(Models, SpeedErrorOf,
                         testing::Values("fenton-karma", "beeler-reuter", "ten-tusscher"));

TEST(SpeedError, TheCureThatAWarningNamesSilencesIt) {
  const std::string coarse = "tissue.diffusion=0.1 tissue.width=4 tissue.height=0.8 tissue.depth=0.8 ";
  const std::string warning = noticesAtStartOf(faultOf("strip3d.toml", coarse + "tissue.dx=0.8"));
  std::smatch cure;
  ASSERT_TRUE(
      std::regex_search(warning, cure, std::regex("tissue.dx = ([0-9.]+) and solver.dt = ([0-9.]+),")))
      << warning;
  EXPECT_THAT(noticesAtStartOf(
                  faultOf("strip3d.toml", coarse + "tissue.dx=" + cure.str(1) + " solver.dt=" + cure.str(2))),
              Not(HasSubstr("solver.dt")));
}

TEST(SpeedError, ADemonstrationIsWarnedOfOnceItsGridIsChanged) {
  EXPECT_THAT(noticesAtStartOf(experimentOf("niederer", "tissue.dx=1 solver.dt=0.02")),
              AllOf(HasSubstr("too coarse to carry a wave across the fibres"), HasSubstr("tissue.dx = ")));
}

TEST(SpeedError, ASliderThatMakesTheGridCoarseIsWarnedOfOnce) {
  const auto run = startRun(faultOf("slider.toml", "tissue.dx=0.1 solver.dt=0.01"), testDevice());
  EXPECT_EQ(noticesOf(*run), "");
  run->advanceTo(1);
  EXPECT_THAT(noticesOf(*run), AllOf(HasSubstr("After a change"), HasSubstr("tissue.dx = ")));
  run->advanceTo(60);
  run->post(eventAt(0, setAction, "tissue.diffusion=0.0039"));
  run->advanceTo(120);
  EXPECT_EQ(noticesOf(*run), "");
  EXPECT_EQ(run->warnings().size(), 1);
}

TEST(SpeedError, ARegionThatConductsPoorlyIsNamed) {
  EXPECT_THAT(noticesAtStartOf(faultOf("slider.toml",
                                       "tissue.dx=0.1 solver.dt=0.01 region.slow.where=x>10 "
                                       "region.slow.conductivity=0.05")),
              HasSubstr("in the region 'slow'"));
}

TEST(SpeedError, TheShareOfTheStepIsStated) {
  EXPECT_THAT(noticesAtStartOf(faultOf("strip.toml", "solver.dt=0.04")),
              HasSubstr("the time step of 0.04 ms"));
}

TEST(Warnings, NoBuiltInScenarioStartsWithAny) {
  for (const GallerySection& section : gallery()) {
    for (const Scenario& scenario : section.scenarios) {
      // These only repeat smaller ones at sizes that take long to set up.
      if (scenario.name == "slab-large" ||
          (scenario.name.starts_with("wuelfers") && scenario.name != "wuelfers-a"))
        continue;
      Scenario tried = scenario;
      // Their warnings would be of the spacing, which a corner of the sheet has too.
      if (section.heading.ends_with("graphics card"))
        changeScenario(tried, settingsFrom("tissue.width=18 tissue.height=18"));
      const Experiment experiment = prepareToRun(tried);
      EXPECT_EQ(noticesOf(*startRun(experiment, nullptr)), "") << scenario.name;
      if (!scenario.parameters.contains("solver.accepted_error")) continue;
      EXPECT_THAT(scenario.description + scenario.paper, HasSubstr("coarse")) << scenario.name;
    }
  }
}

}  // namespace
}  // namespace rotorlab
