#include <rapidcheck.h>

#include "core/support/files.h"
#include "tests/support/damage.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

std::string refusalOfLines(const std::string& lines) {
  return refusalOf([&] {
    prepare(parseScenario("format = 1\nsimulation = \"cardiac\"\nuntil = 5\n" + lines, "lesson.toml"));
  });
}

TEST(Scenario, FormatOneOpensWhole) {
  const Experiment experiment = prepare(loadScenario("tests/data/format-1.toml"));
  EXPECT_EQ(experiment.description().scene<GridOutput>().grid.nx, 60);
  EXPECT_EQ(experiment.parameters.number("cell.membrane.tau_close"), 120);
  EXPECT_EQ(experiment.scenario.events.size(), 11);
  EXPECT_EQ(toText(experiment.scenario.view.at("colours").value), "ocean");
  const auto run = startRun(experiment, nullptr);
  run->advanceTo(40);
  EXPECT_GT(run->takeSamples().last(3), -20) << "The wave reaches the probe.";
}

TEST(Scenario, WritingAndReadingChangesNothing) {
  const std::string text = formatScenario(prepare(loadScenario("tests/data/format-1.toml")).resolved());
  EXPECT_EQ(formatScenario(prepare(parseScenario(text, "again")).resolved()), text);
}

TEST(Scenario, ChangingASavedOneIsTheSameAsChangingItsOriginal) {
  for (const auto& [name, changes] : {std::pair{"scar-reentry", "cell.drug.j_si=0.5 tissue.dx=1"},
                                      {"vulnerable-window", "tissue.dx=0.1 events.s2.x=20"},
                                      {"spiral", "cell.model=mitchell-schaeffer"},
                                      {"spark", "grid.h=0.05"}}) {
    Scenario saved = parseScenario(formatScenario(experimentOf(name).resolved()), "saved");
    changeScenario(saved, settingsFrom(changes));
    EXPECT_EQ(formatScenario(prepare(saved).resolved()),
              formatScenario(experimentOf(name, changes).resolved()))
        << name;
  }
}

TEST(Scenario, AnyTextSurvivesSaving) {
  EXPECT_TRUE(rc::check([](const std::string& bytes) {
    const std::string text = decodeText("x" + bytes + "\"\"\"\\");
    const Scenario back =
        parseScenario(formatScenario({.simulation = "s", .title = text, .files = {{text, text}}}), "saved");
    RC_ASSERT(back.title == text);
    RC_ASSERT(back.files.at(text) == text);
  }));
}

TEST(Scenario, ADamagedFileIsReadOrRefusedWithAMessage) {
  const std::string clean = readTextFile("tests/data/format-1.toml");
  EXPECT_TRUE(rc::check([&] {
    const std::string text = decodeText(damaged(clean));
    RC_ASSERT(!refusalOf([&] { prepare(parseScenario(text, "lesson.toml")); }).empty());
  }));
}

TEST(Scenario, LetterCaseAndQuotedNumbersDoNotMatter) {
  const Experiment experiment = prepare(parseScenario(
      "FORMAT = 1\nSimulation = \"Cardiac\"\nUntil = 5\n[Parameters.Tissue]\nDX = \"0,5\"\nStart = \"REST\"",
      "loud.toml"));
  EXPECT_EQ(experiment.parameters.number("tissue.dx"), 0.5);
}

TEST(Scenario, AnUnknownKeyGetsTheNearestRightOne) {
  EXPECT_THAT(refusalOfLines("[parameters]\ntissue.difusion = 1"),
              AllOf(HasSubstr("lesson.toml:5"), HasSubstr("'tissue.diffusion'")));
  EXPECT_THAT(refusalOfLines("titel = \"x\""), HasSubstr("Did you mean 'title'"));
  EXPECT_THAT(refusalOfLines("[[events]]\naction = \"shok\""), HasSubstr("Did you mean 'shock'"));
}

TEST(Scenario, AValueOutOfRangeGetsTheRange) {
  EXPECT_THAT(refusalOfLines("[parameters]\ntissue.anisotropy = 0"),
              AllOf(HasSubstr("lesson.toml:5"), HasSubstr("1 to 100")));
  EXPECT_THAT(refusalOfLines("[[events]]\naction = \"probe\"\nx = 900\ny = 1"),
              AllOf(HasSubstr("lesson.toml:6"), HasSubstr("0 to 112")));
}

TEST(Scenario, OtherMistakesAreExplained) {
  EXPECT_THAT(refusalOfLines("[parameters]\ntissue.dx = 0,5"),
              AllOf(HasSubstr("lesson.toml:5"), HasSubstr("decimal point")));
  EXPECT_THAT(refusalOfLines("[[events]]\naction = \"set\"\ntissue.dx = 1"),
              HasSubstr("cannot change during a run"));
  EXPECT_THAT(refusalOf([] { parseScenario("format = 3\nnovelty = 1", "new.toml"); }),
              HasSubstr("Update Rotorlab"));
}

TEST(Scenario, EveryBuiltInOneIsInTheGalleryAndValid) {
  std::size_t count = 0;
  for (const GallerySection& section : gallery()) {
    for (const Scenario& scenario : section.scenarios) {
      EXPECT_EQ(refusalOf([&] { prepare(scenario); }), "no error") << scenario.name;
      EXPECT_FALSE(scenario.description.empty() && scenario.steps.empty()) << scenario.name;
      ++count;
    }
  }
  const std::filesystem::directory_iterator files("resources/scenarios");
  EXPECT_EQ(count, std::distance(begin(files), end(files)));
}

}  // namespace
}  // namespace rotorlab
