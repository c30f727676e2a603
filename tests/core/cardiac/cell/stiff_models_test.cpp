// The reference beats are from Myokit 1.39.2 with CVODES, at a tolerance of 1e-8.
#include <algorithm>
#include <cmath>

#include "core/cardiac/cell/cell_parameters.h"
#include "core/cardiac/cell/cell_survey.h"
#include "core/cardiac/cell/pacing.h"
#include "core/cardiac/cell/single_cell.h"
#include "core/support/files.h"
#include "tests/support/beats.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

const std::filesystem::path hardModels = "tests/data/faults";

CellModel importedFrom(const std::filesystem::path& file) {
  ParameterReader reader({{"cell.model", {file.string()}}});
  Scenario scenario;
  return declareCellModel(reader, scenario);
}

std::vector<double> potentialsIn(const Series& trace) {
  return tableOf({{"time"}, {"V"}}, trace).at("V");
}

/// Adaptively, and at the step that tissue takes.
void expectBeatOf(const std::filesystem::path& file, double peak, double apd90) {
  SCOPED_TRACE(file);
  const CellModel model = importedFrom(file);
  const std::vector<double> constants = model.defaultConstants();
  const FirstBeat adaptive = firstBeatOf(potentialsIn(paceCellAdaptively(model, constants, 500)));
  EXPECT_NEAR(adaptive.peak, peak, 0.01 * peak);
  EXPECT_NEAR(adaptive.apd90, apd90, 0.01 * apd90);
  const double step = model.annotations.number("sheet_dt", 0);
  ASSERT_GE(step, 0.01);
  const Series fixed = paceCell(model, constants, Scheme::RushLarsen, 500, step);
  EXPECT_NEAR(firstBeatOf(potentialsIn(fixed)).apd90, apd90, 0.01 * apd90);
}

Experiment fibreOf(const std::string& file, const std::string& changes = "tissue.width=5 tissue.dx=0.25") {
  Scenario scenario = loadScenario(hardModels / file);
  changeScenario(scenario, settingsFrom("tissue.height=0.5 tissue.start=rest " + changes));
  scenario.events = {eventAt(0, "stimulate-box", "right=0.15")};
  return prepare(scenario);
}

TEST(StiffModels, BeatAsCvodesSays) {
  expectBeatOf(hardModels / "fast-buffer.mmt", 14.39, 321.4);
  expectBeatOf(hardModels / "two-membranes.mmt", 14.56, 286.85);
  expectBeatOf(hardModels / "potential-from-charge.mmt", 14.56, 286.86);
  expectBeatOf(hardModels / "block-comment-header.mmt", 14.56, 286.86);
}

TEST(StiffModels, PublishedOnesBeatAsCvodesSays) {
  if (corpus().empty()) GTEST_SKIP() << "ROTORLAB_CORPUS is not set.";
  expectBeatOf(corpus() / "cellmodels/mmt/grandi-2011.mmt", 8.18, 324.13);
  expectBeatOf(corpus() / "cellmodels/mmt/shannon-2004.mmt", 49.16, 155.81);
  expectBeatOf(corpus() / "cellmodels/cellml1/pasek_simurda_christe_2006.cellml", 31.94, 35.24);
}

/// The states after 20 ms, in steps of 0.1 ms, of a model whose potential only decays.
std::vector<double> settledStates(const std::string& starts, const std::string& equations) {
  CellModel model = parseMmt(
      "[[model]]\nc.V = -20\n" + starts + "\n[c]\ndot(V) = -(V + 80) / 50 in [mV]\n" + equations, "a");
  survey(model);
  SingleCell cell(compileCell(model, Scheme::RushLarsen, Surroundings::Tissue), model.defaultConstants(),
                  model.initialState(), 0.1);
  for (int step = 0; step < 200; ++step) cell.advance();
  return cell.state();
}

TEST(StiffModels, BuffersAndExchangeKeepTheirSum) {
  const std::vector<double> y = settledStates("c.a = 1\nc.fast = 0\nc.slow = 0\nc.b = 0",
                                              "dot(a) = -dot(fast) - dot(slow) - 300 * (a - b)\n"
                                              "dot(fast) = 50 * a * (10 - fast) - 200 * fast\n"
                                              "dot(slow) = 0.5 * a * (4 - slow) - 2 * slow\n"
                                              "dot(b) = 100 * (a - b)\n");
  EXPECT_NEAR(y[1] + y[2] + y[3] + 3 * y[4], 1, 1e-12);
  EXPECT_NEAR(y[2], 10 * y[1] / (y[1] + 4), 1e-9);
  EXPECT_NEAR(y[4], y[1], 1e-9);
}

TEST(StiffModels, ReleaseThatFeedsOnItselfStaysStable) {
  const std::vector<double> y = settledStates("c.ca = 0.2\nc.store = 5\nc.shut = 1\nc.open = 0",
                                              "release = 40 * open * (store - ca)\n"
                                              "dot(ca) = release - 20 * (ca - 0.2)\n"
                                              "dot(store) = -release / 100\n"
                                              "dot(shut) = 10 * open - 500 * ca^4 * shut\n"
                                              "dot(open) = -dot(shut)\n");
  EXPECT_NEAR(y[3] + y[4], 1, 1e-9);
  EXPECT_THAT(y[1], AllOf(testing::Ge(0.2), testing::Le(y[2])));
  EXPECT_THAT(y[4], AllOf(testing::Gt(0), testing::Lt(1)));
}

TEST(StiffModels, ADeviceStepsThemAsTheHostDoes) {
  for (const char* file : {"fast-buffer.mmt", "two-membranes.mmt"}) {
    const auto host = startRun(fibreOf(file), nullptr);
    const auto device = startRun(fibreOf(file), testDevice());
    const std::vector<double> trace = samplesUntil(*host, 360).at("Vm_centre_mV");
    EXPECT_GT(std::ranges::max(trace), 10) << file;
    EXPECT_LT(trace.back(), -70) << file;
    EXPECT_THAT(samplesUntil(*device, 360).at("Vm_centre_mV"),
                testing::Pointwise(testing::DoubleNear(0.5), trace))
        << file;
  }
}

TEST(StiffModels, TwoTiedMembranesConductAsOneWithHalfTheDiffusion) {
  const auto arrivalIn = [](const Experiment& fibre) {
    const std::vector<double> trace = samplesUntil(*startRun(fibre, nullptr), 40).at("Vm_centre_mV");
    return std::ranges::find_if(trace, [](double value) { return value > -30; }) - trace.begin();
  };
  const std::string grid = "tissue.width=10 tissue.dx=0.1";
  const auto single =
      arrivalIn(fibreOf("block-comment-header.mmt", grid + " tissue.diffusion=0.05 solver.dt=0.01"));
  ASSERT_THAT(single, AllOf(testing::Gt(10), testing::Lt(35)));
  EXPECT_NEAR(static_cast<double>(arrivalIn(fibreOf("two-membranes.mmt", grid))), static_cast<double>(single),
              1);
}

TEST(StiffModels, AStepThatChangesTheBeatIsSaid) {
  EXPECT_THAT(noticesOf(*startRun(fibreOf("fast-buffer.mmt"), nullptr)),
              testing::Not(HasSubstr("adaptive solver")));
  CellModel model = parseMmt("[[model]]\nc.V = -80\n[c]\ndot(V) = -(V + 80) / 10 in [mV]\n", "leak.mmt");
  survey(model);
  std::vector<std::string> notices;
  warnOfStep(model, model.defaultConstants(), model.annotations.number("sheet_dt", 0), "The cell", notices);
  EXPECT_THAT(notices, testing::IsEmpty());
  // Forward Euler shortens a time constant of 10 ms by half the step.
  warnOfStep(model, model.defaultConstants(), 0.5, "The cell", notices);
  EXPECT_THAT(notices, testing::ElementsAre(AllOf(HasSubstr("2.5 % too short"), HasSubstr("Set solver.dt"))));
}

TEST(HardModels, APotentialInMillivoltsMayStartAtZero) {
  const CellModel model = importedFrom(hardModels / "starts-at-0mV.mmt");
  const std::vector<double> trace = potentialsIn(paceCellAdaptively(model, model.defaultConstants(), 1000));
  EXPECT_NEAR(std::ranges::max(trace), 26.10, 0.05);
  EXPECT_NEAR(trace.back(), -80, 0.01);
}

TEST(HardModels, ACellThatFiresByItselfIsSaidTo) {
  Scenario scenario = loadScenario(hardModels / "self-firing.mmt");
  changeScenario(scenario, settingsFrom("tissue.width=4 tissue.height=4"));
  EXPECT_THAT(noticesOf(*startRun(prepare(scenario), nullptr)),
              AllOf(HasSubstr("fires by itself"), testing::Not(HasSubstr("cell.potential"))));
}

TEST(HardModels, CelsiusIsConvertedAndOtherOffsetsAreRefused) {
  const CellModel model = importedFrom(hardModels / "celsius.cellml");
  EXPECT_NEAR(paceCellAdaptively(model, model.defaultConstants(), 1).at(10, 1), -48.985, 1e-6);

  std::string text = readFile(hardModels / "celsius.cellml");
  text.replace(text.find("celsius"), 7, "own");
  text.insert(text.find("<units"), R"(<units name="own"><unit units="kelvin" offset="-273.15"/></units>)");
  const TemporaryFolder folder;
  writeFile(folder / "own.cellml", text);
  EXPECT_THAT(refusalOf([&] { importedFrom(folder / "own.cellml"); }),
              AllOf(HasSubstr("own.cellml:6"), HasSubstr("offset")));
}

TEST(HardModels, APotentialMayBeASumOfCharges) {
  const auto modelWith = [](const std::string& potential) {
    return parseMmt("[[model]]\nc.a = 3\nc.b = -43\n[c]\nC = 0.5\ndot(a) = -a\ndot(b) = 1\nV = " + potential +
                        " in [mV] label membrane_potential\n",
                    "cell.mmt");
  };
  const CellModel model = modelWith("(a + b) / C");
  EXPECT_NEAR(paceCell(model, model.defaultConstants(), Scheme::RushLarsen, 2, 0.001).at(20, 1),
              2 * (3 * std::exp(-2) - 41), 0.01);
  EXPECT_THAT(modelWith("a^2 * b^2").notices, testing::ElementsAre(HasSubstr("not linear")));
}

TEST(HardModels, FunctionsMayShareAName) {
  const auto modelWith = [](const std::string& rate) {
    return parseMmt("[[model]]\nf(a) = 2 * a\nf(a, b) = f(a) + b\nc.V = -80\n[c]\ndot(V) = " + rate,
                    "cell.mmt");
  };
  const CellModel model = modelWith("f(1) + f(10, 3)");
  EXPECT_TRUE(model.graph.is(model.rates[0], 25));
  EXPECT_THAT(refusalOf([&] { modelWith("f(1, 2, 3)"); }), HasSubstr("takes 1 or 2 arguments, not 3"));
}

}  // namespace
}  // namespace rotorlab
