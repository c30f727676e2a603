#include "core/simulation/fingerprint.h"

#include "core/simulation/linked_files.h"
#include "core/support/files.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

TEST(Fingerprint, CoversTheParametersOfEverySimulationButNotTheView) {
  for (const auto& [name, change] :
       std::map<std::string, std::string>{{"resting-sheet", "tissue.diffusion=0.11"},
                                          {"spark", "grid.h=0.2"},
                                          {"slab", "medium.epsilon=0.5"},
                                          {"sat-random", "sat.seed=77"}}) {
    const std::string usual = Fingerprint(experimentOf(name), 10).hex();
    EXPECT_NE(Fingerprint(experimentOf(name, change), 10).hex(), usual) << name;
    EXPECT_EQ(Fingerprint(experimentOf(name, "view.speed=0.5"), 10).hex(), usual) << name;
    const Scenario saved = parseScenario(formatScenario(experimentOf(name).resolved()), "saved");
    EXPECT_EQ(Fingerprint(prepare(saved), 10).hex(), usual) << name;
  }
}

TEST(Fingerprint, CoversOnlyTheEventsSoFar) {
  const Experiment plain = experimentOf("resting-sheet");
  const Experiment shocked = experimentOf("resting-sheet", "", {eventAt(10, "shock")});
  EXPECT_EQ(Fingerprint(plain, 9).hex(), Fingerprint(shocked, 9).hex());
  EXPECT_EQ(Fingerprint(plain, 10).differenceFrom({shocked, 10}), "other events");
}

TEST(Fingerprint, KnowsAFileThatWasTooLargeToEmbed) {
  const TemporaryFolder folder;
  writeFile(folder / "shape.stl", readFile("tests/data/faults/box.stl"));
  const Experiment first = prepare(loadScenario(folder / "shape.stl"));
  writeFile(folder / "shape.stl", readFile("tests/data/faults/other.stl"));
  // What is embedded is the file as it was run.
  EXPECT_EQ(*selfContained(first.resolved()).data.at("shape.stl"), readFile("tests/data/faults/box.stl"));

  const Scenario saved = parseScenario(formatScenario(selfContained(first.resolved(), 0)), "saved");
  EXPECT_EQ(Fingerprint::ofSaved(saved, first, 0).differenceFrom({first, 0}), std::nullopt);
  const Experiment second = prepare(saved);
  EXPECT_THAT(Fingerprint::ofSaved(saved, second, 0).differenceFrom({second, 0}).value_or(""),
              HasSubstr("other content"));
  EXPECT_THAT(second.notices, testing::Contains(HasSubstr("has changed since")));
}

}  // namespace
}  // namespace rotorlab
