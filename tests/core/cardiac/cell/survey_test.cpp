#include <cmath>

#include "core/cardiac/cell/beat.h"
#include "core/cardiac/cell/cell_survey.h"
#include "core/cardiac/cell/model/algebra.h"
#include "core/cardiac/cell/pacing.h"
#include "core/support/resources.h"
#include "lib/catalog/scenarios.h"
#include "lib/catalog/simulations.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

/// Mitchell and Schaeffer's cell, without labels, pacing itself by the clock.
std::string plainCell(const std::string& starts = {}, const std::string& more = {},
                      const std::string& gate = "h") {
  return "[[model]]\nc.h = 1\nc.u = 0\n" + starts +
         "\n[c]\ntime = 0 bind time\nI_app = if(time % 500 < 1, 0.3, 0)\n"
         "I_in = " +
         gate +
         " * u^2 * (1 - u) / 0.3\nI_out = -u / 6\ndot(u) = I_in + I_out + I_app\n"
         "dot(h) = if(u < 0.13, (1 - h) / 120, -h / 150)\n" +
         more;
}

CellModel surveyed(const std::string& text) {
  CellModel model = parseMmt(text, "cell.mmt");
  survey(model);
  return model;
}

SingleCell inTissue(const CellModel& model, double step) {
  return {compileCell(model, Scheme::RushLarsen, Surroundings::Tissue), model.defaultConstants(),
          model.initialState(), step};
}

Experiment stripOf(const std::string& text, const std::string& changes = {}) {
  Scenario scenario = loadScenario("resting-sheet");
  scenario.files["mine.mmt"] = text;
  changeScenario(
      scenario,
      settingsFrom("cell.model=mine.mmt tissue.width=20 tissue.height=1 tissue.dx=0.25 " + changes));
  return prepare(scenario);
}

TEST(Import, FindsThePotentialTheCurrentsAndThePacing) {
  const CellModel model = surveyed(plainCell());
  EXPECT_EQ(model.states[0].name, "c.u");
  ASSERT_EQ(model.constants.size() - model.firstDrug, 2);
  EXPECT_EQ(model.constants[model.firstDrug].name, "drug.I_in");
  SingleCell cell = inTissue(model, 0.1);
  for (int step = 0; step < 100; ++step) cell.advance(0.1 * step);
  EXPECT_EQ(cell.millivolts(), -80);
  EXPECT_EQ(stripOf(plainCell(), "cell.potential=c.h").description().fields()[2].key, "c.u");
}

TEST(Import, ADrugBlocksItsCurrentAlone) {
  const auto peakWith = [](const std::string& drug) {
    const auto run = startRun(stripOf(plainCell(), drug), testDevice());
    run->post(eventAt(0, "stimulate-box", "right=0.2"));
    return std::ranges::max(samplesUntil(*run, 60).at("Vm_centre_mV"));
  };
  EXPECT_NEAR(peakWith(""), 12, 4);
  EXPECT_LT(peakWith("cell.drug.I_in=0"), -70);
  EXPECT_GT(peakWith("cell.drug.I_out=0"), 19);
}

TEST(Import, AStiffMarkovChainStaysStableAndKeepsItsSum) {
  const CellModel model = surveyed(plainCell(
      "c.a = 1\nc.b = 0\nc.o = 0\nc.x = 0",
      "dot(a) = 300 * b - 900 * exp(u) * a\ndot(b) = 900 * exp(u) * a - 300 * b - 2000 * b + 500 * o\n"
      "dot(o) = 2000 * b - 500 * o\ndot(x) = 400 * (4 * o - x^2 - x)\n"));
  EXPECT_GE(model.annotations.number("sheet_dt", 0), 0.05);
  SingleCell cell = inTissue(model, 0.1);
  for (int step = 0; step < 200; ++step) cell.advance();
  // At rest the balance is 1 : 3 : 12.
  const std::vector<double>& state = cell.state();
  EXPECT_NEAR(state[2] + state[3] + state[4], 1, 1e-12);
  EXPECT_NEAR(state[4], 0.75, 1e-9);
  EXPECT_NEAR(state[5], (std::sqrt(13.0) - 1) / 2, 1e-9);
}

TEST(Import, AModelThatSingleCannotCarryRunsInDouble) {
  EXPECT_EQ(stripOf(plainCell()).parameters.text("solver.precision"), "single");
  const Experiment fragile = stripOf(plainCell(
      "c.k = 10001", "dot(k) = if(u < 0.13, (10001 - k) / 120, (10000 - k) / 150)\n", "(k - 10000)"));
  EXPECT_EQ(fragile.parameters.text("solver.precision"), "double");
  EXPECT_THAT(noticesOf(*startRun(fragile, testDevice())), HasSubstr("runs in double"));
}

TEST(Import, PrePacingEndsInAStateThatABeatBringsBack) {
  CellModel model = surveyed(plainCell());
  prepace(model, model.defaultConstants(), 400, 100);
  EXPECT_THAT(model.notices, testing::IsEmpty());  // It would say if the cell were not steady.
  const double steady = model.states[1].value;
  EXPECT_THAT(steady, AllOf(testing::Gt(0.5), testing::Lt(0.8)));
  SingleCell cell = inTissue(model, 0.01);
  cell.setMillivolts(-20);
  for (int step = 0; step < 40'000; ++step) cell.advance();
  EXPECT_NEAR(cell.state()[1], steady, 0.005);
}

TEST(Import, DerivativesMatchDifferences) {
  CellModel model = parseMmt(resource("resources/cells/ten-tusscher.mmt"), "ten-tusscher");
  for (std::size_t i = 0; i < model.states.size(); ++i) {
    const Expr slope = derivativeOf(model.graph, model.rates[i], model.graph.leaf(Op::State, i));
    Evaluator evaluator(model.graph, {model.rates[i], slope}, 2);
    evaluator.setUniforms(model.defaultConstants(), 0);
    for (std::size_t j = 0; j < model.states.size(); ++j)
      std::ranges::fill(evaluator.input(Op::State, j), model.states[j].value);
    const double nudge = 1e-5 * std::abs(model.states[i].value);
    evaluator.input(Op::State, i)[1] += nudge;
    evaluator.run();
    EXPECT_NEAR((evaluator.output(0)[1] - evaluator.output(0)[0]) / nudge / evaluator.output(1)[0], 1, 1e-3)
        << model.states[i].name;
  }
}

TEST(Mmt, ReadsTheOlderPiecewiseForms) {
  const CellModel model = parseMmt(
      "[[model]]\nc.V = -80\n[c]\ndot(V) = opiecewise(V, 1, -90, 20, -70, 300) + polynomial(2, 1, 10, 100)\n",
      "cell.mmt");
  SingleCell cell = inTissue(model, 1);
  cell.advance();
  EXPECT_EQ(cell.millivolts(), -80 + 20 + 421);
}

}  // namespace
}  // namespace rotorlab
