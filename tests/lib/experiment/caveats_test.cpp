// What calcium, radiative transfer and P systems round, move, drop or cannot resolve, they say.
#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/calcium/scan/line_scan.h"
#include "core/support/resources.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

std::string noticesAfter(double time, const std::string& scenario, const std::string& changes,
                         const std::vector<Event>& events = {}) {
  const auto run = startRun(experimentOf(scenario, changes, events), nullptr);
  run->advanceTo(run->clock().tickAt(time));
  return noticesOf(*run);
}

std::string ofSlab(const std::string& changes, const std::vector<Event>& events = {}, double iterations = 1) {
  return noticesAfter(iterations, "slab",
                      "grid.nx=4 grid.ny=4 grid.nz=9 rays.polar=1 rays.azimuths=4 " + changes, events);
}

std::string ofTubule(const std::string& changes, const std::vector<Event>& events = {}) {
  return noticesAfter(events.empty() ? 0 : 1, "t-tubule", "grid.h=0.2 " + changes, events);
}

Experiment programOf(const std::string& body) {
  return prepare(
      {.simulation = "p-system",
       .parameters = {{"system.file", {"a.pli"}}},
       .files = {{"a.pli", "@model<membrane_division>\ndef main() { @mu = [[]'2]'1; " + body + " }"}}});
}

std::string ofProgram(const std::string& body, Tick steps = 0) {
  const auto run = startRun(programOf(body), nullptr);
  run->advanceTo(steps);
  return noticesOf(*run);
}

TEST(Caveats, NoBuiltInScenarioOfTheseThreeHasAny) {
  for (const std::string& name : resourceNames("resources/scenarios/")) {
    const Scenario scenario = loadScenario(name);
    if (scenario.simulation.starts_with("cardiac") || name == "slab-large") continue;
    EXPECT_EQ(noticesOf(*startRun(prepare(scenario), nullptr)), "") << name;
  }
}

TEST(Caveats, LightBeyondTheRangeOfNumbers) {
  EXPECT_THAT(ofSlab("medium.source=1e-40"), AllOf(HasSubstr("too faint"), HasSubstr("by 1e-40")));
  EXPECT_THAT(ofSlab("medium.source=1e30 medium.gradient=1000", {}, 0), HasSubstr("too bright"));
  // Down to where the note begins, the surface has sqrt(epsilon) of B.
  const auto run = startRun(experimentOf("slab", "grid.nx=4 grid.ny=4 medium.source=2e-20"), testDevice());
  run->advanceTo(50);
  EXPECT_NEAR(numberOf(*run, "S_top") / 2e-21, 1, 0.03);
  EXPECT_EQ(noticesOf(*run), "");
}

TEST(Caveats, LightThatIsMovedIgnoredOrUnresolved) {
  EXPECT_THAT(ofSlab("sun.flux=1 sun.radius=0.01"), HasSubstr("widened to 0.25"));
  EXPECT_THAT(ofSlab("spot.coolness=0.5 spot.radius=0.01"), HasSubstr("cannot resolve the spot"));
  EXPECT_THAT(ofSlab("light.below=1"), HasSubstr("light.below has no effect"));
  EXPECT_THAT(ofSlab("image.zenith=89.5"), HasSubstr("taken at 89°"));
  EXPECT_THAT(ofSlab("", {eventAt(0, "lamp", "x=0 y=0 z=0.5 radius=0.005")}), HasSubstr("under one voxel"));
  EXPECT_THAT(ofSlab("", {eventAt(0, "erase", "x=0 y=0 z=0")}), HasSubstr("no lamp or cloud"));
  const std::string once = ofSlab("light.below=1", {eventAt(1, "set", "light.below=2")}, 3);
  EXPECT_EQ(once.find("light.below has"), once.rfind("light.below has"));
}

TEST(Caveats, PhysicalUnitsThatWereNotMeant) {
  EXPECT_THAT(ofSlab("medium.temperature=5800 medium.wavelength=0.589", {}, 0),
              HasSubstr("wavelength is in nm"));
  EXPECT_THAT(ofSlab("medium.height=1e7", {}, 0), HasSubstr("medium.temperature = 10000 K"));
  EXPECT_EQ(ofSlab("medium.height=1e7 medium.temperature=5800 medium.wavelength=589", {}, 0), "");
}

TEST(Caveats, ALineThatDoesNotThermalise) {
  const std::string voigt = "line.profile=voigt line.damping=0.01 medium.epsilon=1e-6 ";
  EXPECT_THAT(ofSlab(voigt, {}, 0), AllOf(HasSubstr("about 5e+10"), HasSubstr("medium.tau_bottom")));
  for (const char* cure : {"medium.tau_bottom=1e12", "line.continuum=1e-4"})
    EXPECT_EQ(ofSlab(voigt + cure, {}, 0), "") << cure;
}

TEST(Caveats, AKeyThatNeedsAnotherSettingNamesIt) {
  EXPECT_THAT(refusalOf([] { ofSlab("line.profile=doppler Line.Damping=0.01"); }),
              HasSubstr("needs line.profile = voigt"));
  EXPECT_THAT(refusalOf([] { ofSlab("medium.wavelength=589"); }), HasSubstr("medium.temperature"));
  EXPECT_THAT(refusalOf([] { ofTubule("scan.blur_x=1"); }), HasSubstr("needs scan.blur = on"));
  EXPECT_THAT(refusalOf([] { ofTubule("solver.cycle=4"); }),
              HasSubstr("solver.cycle needs solver.scheme = chebyshev."));
}

TEST(Caveats, TheLTypeFluxDoesNotFollowTheCalciumOutside) {
  EXPECT_THAT(ofTubule("calcium.outside=1"), HasSubstr("set lcc.amplitude = 0.0002."));
  EXPECT_EQ(ofTubule("calcium.outside=1 lcc.amplitude=0"), "");
}

TEST(Caveats, AnIterationThatOnlyCreeps) {
  const std::string plain =
      "grid.nx=1 grid.ny=1 rays.polar=1 rays.azimuths=1 solver.operator=lambda solver.acceleration=none "
      "solver.tolerance=0.003";
  EXPECT_THAT(noticesAfter(400, "slab", plain), HasSubstr("only because it creeps"));
}

TEST(Caveats, CalciumSizesOnTheLattice) {
  EXPECT_THAT(ofTubule("geometry.tubule_width=0.26"), HasSubstr("tubule's width of 0.26 µm becomes 0.2 µm"));
  EXPECT_THAT(ofTubule("geometry.width=1.04"), HasSubstr("width of 1.04 µm becomes 1 µm"));
}

TEST(Caveats, CalciumEventsThatAreMoved) {
  EXPECT_THAT(ofTubule("solver.ticks_per_ms=1", {eventAt(0.3, "spark", "x=0.5 y=0.5 z=1")}),
              HasSubstr("'spark' at 0.3 ms happens at the next tick, 1"));
  EXPECT_THAT(ofTubule("geometry.tubule_width=0.8", {eventAt(0, "spark", "x=1 y=1 z=3")}),
              HasSubstr("The spark at (1, 1, 3) µm is outside the cytosol, so it is moved 0.4 µm"));
  EXPECT_THAT(ofTubule("", std::vector(5, eventAt(0, "probe", "x=0.5 y=0.5 z=1"))), HasSubstr("P1 is moved"));
  EXPECT_EQ(ofTubule("", std::vector(4, eventAt(0, "probe", "x=0.53 y=0.5 z=1"))), "");
  EXPECT_THAT(ofTubule("clamp.count=2 clamp.period=50"), HasSubstr("cut short by the next"));
}

TEST(Caveats, TheLineScanTellsOfItsFirstLossOnly) {
  LineScan scan;
  scan.place({}, {1, 0, 0}, 1);
  std::vector<int> losses;
  for (int row = 0; row < 40'000; ++row) {
    std::vector<std::string> notices;
    scan.add(row, {0, 0}, {}, notices);
    if (!notices.empty()) losses.push_back(row);
  }
  EXPECT_THAT(losses, testing::ElementsAre(25'000));
}

TEST(Caveats, FilesAndResultsDoNotComeAndGo) {
  const std::vector<DataTable> tables =
      tablesOf(*startRun(experimentOf("t-tubule-no-dye", "grid.h=0.2"), nullptr));
  ASSERT_EQ(tables.size(), 2);
  EXPECT_TRUE(std::isnan(tables[1].rows.last(1)));
  const auto keysAfter = [](const char* name, Tick steps) {
    const auto run = startRun(experimentOf(name), nullptr);
    run->advanceTo(steps);
    std::vector<std::string> keys;
    std::ranges::transform(summaryOf(*run).results, std::back_inserter(keys),
                           [](const auto& entry) { return entry.first; });
    return keys;
  };
  EXPECT_EQ(keysAfter("sat-satisfiable", 200), keysAfter("sat-unsatisfiable", 200));
  EXPECT_EQ(keysAfter("sat-satisfiable", 200), keysAfter("sat-satisfiable", 1));
}

TEST(Caveats, PSystemsSayWhatTheyRoundOrReplace) {
  EXPECT_THAT(ofProgram("@ms(2) = a*(5/2);"), HasSubstr("2.5 is rounded down to 2"));
  EXPECT_THAT(ofProgram("@ms(2) = a; @ms(2) = b;"), HasSubstr("replaces the objects"));
  EXPECT_THAT(ofProgram("@mu = []'1;"), HasSubstr("replaces the membranes"));
  EXPECT_THAT(ofProgram("@ms(2) = a; [a --> a*2]'2;", 55),
              HasSubstr("After step 54, there are more than 2^53"));
  EXPECT_THAT(ofProgram("@ms(2) = a, b; [a --> a*2]'2; [b --> b*2]'2;", 63), HasSubstr("pass 2^64"));
  EXPECT_THAT(noticesAfter(0, "sat-random", "sat.variables=2 sat.width=3"), HasSubstr("lowered to 2"));
  EXPECT_THAT(noticesAfter(0, "p-rules", "", {eventAt(0, "inspect", "x=99")}), HasSubstr("no membrane 99"));
}

TEST(Caveats, TooManyRulesAreRefusedBeforeTheFirstIsMade) {
  // Making even one of these rules would be refused for its two objects.
  for (const std::string ranges : {"1<=i<=100000, 1<=j<=100000", "1<=i<=j, 1<=j<=3000"})
    EXPECT_THAT(refusalOf([&] { programOf("[a{i,j}, c --> b]'2 : " + ranges + ";"); }),
                HasSubstr("60 million"));
}

}  // namespace
}  // namespace rotorlab
