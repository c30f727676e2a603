// A saved scenario replays exactly, and can still be edited.
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

class DeclaredOnly : public Problem {
 public:
  const Description& description() const override { return declared; }
  std::unique_ptr<Simulation> startOn(const std::shared_ptr<Device>& /*device*/,
                                      const Parameters& /*parameters*/) const override {
    throw RunError("This problem cannot run.");
  }

  Description declared;
};

/// A simulation with a derived step, an inherited drug and an alias. `usualSpeed` is a default that a later
/// version of the program might change.
SimulationKind kindWith(double usualSpeed) {
  const auto define = [usualSpeed](ParameterReader& reader, Scenario& scenario) {
    const double dx = reader.number({.key = "dx", .initial = 0.5});
    const double speed = reader.number({.key = "speed", .initial = usualSpeed});
    reader.declare({.key = "dt", .initial = dx / speed});
    reader.declare({.key = "drug", .initial = 1.0, .live = true});
    reader.declare({.key = "region.drug", .live = true, .sameAs = "drug"});
    reader.declare({.key = "tips.lag", .initial = 5.0, .live = true, .alias = "front.lag"});
    if (scenario.files.contains("model"))
      reader.declare({.key = "gain", .initial = std::stod(scenario.files["model"])});
    auto problem = std::make_shared<DeclaredOnly>();
    problem->declared.actions = {{"touch",
                                  "",
                                  {{.key = "x", .required = true},
                                   {.key = "x2", .sameAs = "x"},
                                   {.key = "radius", .initial = 4 * dx},
                                   {.key = "strength", .initial = usualSpeed}}}};
    return problem;
  };
  return {.name = "toy", .define = define, .dependsOn = [](const auto& /*key*/, const auto& /*changed*/) {
            return false;
          }};
}

Experiment reopened(const std::string& text, const std::string& changes = {}, double usualSpeed = 2) {
  Scenario scenario = parseScenario(text, "toy.toml");
  changeParameters(kindWith(usualSpeed), scenario, settingsFrom(changes));
  return prepare(kindWith(usualSpeed), scenario);
}

std::string savedToy(const std::string& lines = {}) {
  const std::string start =
      "format = 2\nsimulation = 'toy'\nuntil = 1\n[[events]]\naction = 'touch'\nx = 7\n";
  return formatScenario(reopened(start + lines).resolved());
}

/// Replaces the one line that is `from`.
std::string withLine(std::string text, const std::string& from, const std::string& to) {
  EXPECT_EQ(text.find(from), text.rfind(from)) << "A script that looks for " << from << " finds it twice.";
  return text.replace(text.find("\n" + from + "\n") + 1, from.size(), to);
}

double argumentOf(const Experiment& experiment, const std::string& key) {
  return std::get<double>(experiment.scenario.events.at(0).arguments.at(key).value);
}

TEST(SavedScenario, ListsEveryValueAndRemembersWhichWereChosen) {
  const std::string text = savedToy("[parameters]\ndrug = 1");
  EXPECT_THAT(text, HasSubstr("[parameters]\ndrug = 1\ndt = 0.25\ndx = 0.5\nregion.drug = 1\nspeed = 2\n"));
  const Experiment again = reopened(text);
  EXPECT_TRUE(again.parameters.isChosen("drug"));
  EXPECT_FALSE(again.parameters.isChosen("region.drug"));
  EXPECT_EQ(formatScenario(again.resolved()), text);
  EXPECT_EQ(formatScenario(parseScenario(text, "toy.toml")), text);
}

TEST(SavedScenario, DerivedValuesFollowAnEditByHandOrByCommand) {
  for (const Experiment& edited :
       {reopened(withLine(savedToy(), "dx = 0.5", "dx = 2")), reopened(savedToy(), "dx=2"),
        reopened(withLine(savedToy("[parameters]\ndx = 1"), "dx = 1", "dx = 2"))}) {
    EXPECT_EQ(edited.parameters.number("dt"), 1);
    EXPECT_EQ(argumentOf(edited, "radius"), 8);
    EXPECT_EQ(reopened(formatScenario(edited.resolved()), "dx=4").parameters.number("dt"), 2);
  }
}

TEST(SavedScenario, AnEditOfADerivedValueWins) {
  const std::string text =
      withLine(withLine(savedToy(), "dt = 0.25", "dt = 0.1"), "radius = 2", "radius = 3");
  const Experiment edited = reopened(formatScenario(reopened(text).resolved()), "dx=2");
  EXPECT_EQ(edited.parameters.number("dt"), 0.1);
  EXPECT_EQ(argumentOf(edited, "radius"), 3);
  EXPECT_EQ(reopened(savedToy(), "dx=2 dt=0.25").parameters.number("dt"), 0.25);
}

TEST(SavedScenario, ALaterDefaultChangesNothingEvenAfterAnEdit) {
  const Experiment replay = reopened(savedToy(), "", 10);
  EXPECT_EQ(formatScenario(replay.resolved()), savedToy());
  const Experiment edited = reopened(savedToy(), "dx=2", 10);
  EXPECT_EQ(edited.parameters.number("speed"), 2);
  EXPECT_EQ(edited.parameters.number("dt"), 1);
  EXPECT_EQ(argumentOf(edited, "strength"), 2);
  EXPECT_EQ(reopened(withLine(savedToy(), "speed = 2", ""), "", 10).parameters.number("dt"), 0.05);
}

TEST(SavedScenario, ARegionInheritsUnlessItHasItsOwnValue) {
  EXPECT_EQ(reopened(savedToy(), "drug=0.5").parameters.number("region.drug"), 0.5);
  const std::string withOwn = savedToy("[parameters]\nregion.drug = 1");
  EXPECT_EQ(reopened(withOwn, "drug=0.5").parameters.number("region.drug"), 1);
  Parameters live = reopened(savedToy()).parameters;
  live.set("drug", {0.25});
  EXPECT_EQ(live.number("region.drug"), 0.25);
}

TEST(SavedScenario, ASpotStaysASpotWhenItIsMoved) {
  EXPECT_EQ(argumentOf(reopened(withLine(savedToy(), "x = 7", "x = 9")), "x2"), 9);
  EXPECT_EQ(argumentOf(reopened(withLine(savedToy("x2 = 7"), "x = 7", "x = 9")), "x2"), 7);
}

TEST(SavedScenario, DefaultsFollowAnEditOfAnEmbeddedFile) {
  const std::string text = savedToy("[files]\nmodel = '31'");
  EXPECT_EQ(reopened(withLine(text, R"(31""")", R"(42""")")).parameters.number("gain"), 42);
}

TEST(SavedScenario, AChangeWinsInEitherSpellingOfAKey) {
  const std::string start = "format = 1\nsimulation = 'toy'\nuntil = 1\n[parameters]\n";
  for (const char* given : {"front.lag = 1", "tips.lag = 1"}) {
    EXPECT_EQ(reopened(start + given).parameters.number("tips.lag"), 1);
    for (const char* change : {"front.lag=3", "Tips.Lag=3"})
      EXPECT_EQ(reopened(start + given, change).parameters.number("tips.lag"), 3) << given << ", " << change;
  }
  EXPECT_THAT(refusalOf([&] { reopened(start + "front.lag = 1\ntips.lag = 2"); }),
              AllOf(HasSubstr("toy.toml:5"), HasSubstr("twice")));
  EXPECT_EQ(argumentOf(reopened(start + "[[events]]\naction = 'set'\nfront.lag = 4"), "tips.lag"), 4);
}

TEST(SavedScenario, OnlyFormatOneFilesThatRotorlabSavedAreUpgradedAndOnlyOnce) {
  SimulationKind kind = kindWith(2);
  kind.upgradeScenario = [](Scenario& scenario) { scenario.until *= 2; };
  const auto endOf = [&](const std::string& lines) {
    const Experiment once =
        prepare(kind, parseScenario("simulation = 'toy'\nuntil = 1\n" + lines, "toy.toml"));
    return prepare(kind, parseScenario(formatScenario(prepare(kind, once.scenario).resolved()), "again"))
        .scenario.until;
  };
  EXPECT_EQ(endOf("format = 1\nsaved_by = 'Rotorlab 0.1.0'"), 2);
  EXPECT_EQ(endOf("format = 1"), 1);
  EXPECT_EQ(endOf("format = 2\nsaved_by = 'Rotorlab 0.1.0'"), 1);
}

TEST(SavedScenario, ADamagedRecordIsRefusedWithItsLine) {
  EXPECT_THAT(
      refusalOf([] { reopened("format = 2\nsimulation = 'toy'\nuntil = 1\n[as_saved]\nderived = ['dt']"); }),
      AllOf(HasSubstr("toy.toml:5"), HasSubstr("list of pairs")));
}

}  // namespace
}  // namespace rotorlab
