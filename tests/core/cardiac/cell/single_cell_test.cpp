#include "core/cardiac/cell/single_cell.h"

#include <algorithm>

#include "core/cardiac/cell/cell_parameters.h"
#include "core/support/files.h"
#include "core/support/resources.h"
#include "tests/support/beats.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

struct Reference {
  std::string model;
  double apd90;
  double peak;
};

CellModel builtIn(const std::string& name) {
  return parseMmt(resource("resources/cells/" + name + ".mmt"), name);
}

Series traceOf(const CellModel& model) {
  return paceCell(model, model.defaultConstants(), Scheme::RushLarsen, 800, 0.005);
}

void expectBeat(const CellModel& model, const Reference& reference) {
  const FirstBeat beat = firstBeatOf(tableOf({{"time"}, {"V"}}, traceOf(model)).at("V"));
  EXPECT_NEAR(beat.apd90, reference.apd90, 0.01 * reference.apd90) << reference.model;
  EXPECT_NEAR(beat.peak, reference.peak, 1) << reference.model;
}

// The figures are from CVODES with a tolerance of 1e-10, and the last from SciPy's LSODA with the same.
TEST(SingleCell, BuiltInModelsMatchTheirReferences) {
  const std::vector<Reference> references = {
      {"textbook-ventricle", 271.6, 32.87}, {"aliev-panfilov", 339.55, 19.8},
      {"beeler-reuter", 288.19, 32.33},     {"courtemanche", 306.94, 24.49},
      {"ohara-rudy", 303.23, 44.56},        {"tor-ord", 272.46, 33.25},
      {"bueno-orovio", 272.22, 41.44},      {"ten-tusscher", 299.54, 38.26},
      {"drouhard-roberge", 76.88, 38.82},   {"fenton-karma", 267.19, 34.1},
      {"mitchell-schaeffer", 285.26, 14.5}, {"modified-mitchell-schaeffer", 364.6, 24.65}};
  EXPECT_EQ(references.size(), builtInCellModels().size());
  for (const Reference& reference : references) expectBeat(builtIn(reference.model), reference);
}

TEST(SingleCell, EachParameterSetMatchesItsReference) {
  const std::vector<std::string> lines = split(std::string(trim(readFile("tests/data/cell_sets.csv"))), '\n');
  ASSERT_EQ(lines.size(), 16);
  for (const std::string& line : std::span(lines).subspan(1)) {
    const std::vector<std::string> cells = split(line, ',');
    ParameterReader reader(settingsFrom("cell.model=" + cells[0] + " cell.set=" + cells[1]));
    Scenario scenario;
    expectBeat(declareCellModel(reader, scenario), {line, std::stod(cells[2]), std::stod(cells[3])});
  }
}

// The reference is Myokit's, with the one model's sodium current put into the other's file.
TEST(SingleCell, OHaraRudyTakesTenTusschersSodiumCurrent) {
  ParameterReader reader(settingsFrom("cell.model=ohara-rudy cell.set=epi"));
  Scenario scenario;
  CellModel model = declareCellModel(reader, scenario);
  std::ranges::find(model.constants, "ina.ten_tusscher", &CellVariable::name)->value = 1;
  expectBeat(model, {"ohara-rudy", 259.89, 47.22});
}

TEST(SingleCell, TracesFollowTheReferencesAwayFromTheUpstroke) {
  for (const auto& [name, file] :
       {std::pair("beeler-reuter", "br77.csv"), std::pair("drouhard-roberge", "brdr_wang.csv"),
        std::pair("courtemanche", "crn98.csv"), std::pair("ten-tusscher", "tp06_epi.csv")}) {
    const CellModel model = builtIn(name);
    const Series trace = traceOf(model);
    Table reference = readCsv(std::string("tests/data/") + file);
    double worst = 0;
    for (std::size_t row = 0; row < reference["time_ms"].size(); ++row) {
      if (std::abs(reference["time_ms"][row] - model.protocol[0].start - model.protocol[0].length) <= 1)
        continue;
      worst = std::max(worst, std::abs(trace.at(5 * row, 1) - reference["Vm_mV"][row]));
    }
    // 1 % of the action potential's duration is 3 mV where it falls fastest.
    EXPECT_LT(worst, 3) << name;
  }
}

TEST(SingleCell, TheLayersOfTheVentricleDifferAsPublished) {
  const auto traceOfLayer = [](const std::string& layer) {
    ParameterReader reader(settingsFrom("cell.model=ten-tusscher cell.set=" + layer));
    Scenario scenario;
    return traceOf(declareCellModel(reader, scenario));
  };
  constexpr std::size_t notch = 1100;
  constexpr std::size_t late = 4400;
  EXPECT_GT(traceOfLayer("endo").at(notch, 1), traceOfLayer("epi").at(notch, 1) + 5)
      << "Only outer layers have a notch.";
  EXPECT_GT(traceOfLayer("mid").at(late, 1), traceOfLayer("epi").at(late, 1) + 40)
      << "The middle layer repolarises last.";
}

TEST(CellCompiler, FindsTheGatesOfBeelerReuter) {
  const CellProgram program = compileCell(builtIn("beeler-reuter"), Scheme::RushLarsen, Surroundings::Tissue);
  EXPECT_EQ(program.gates, (std::vector{false, true, true, true, true, true, false, true}));
}

TEST(CellCompiler, AGateIsExactAtAnyStep) {
  const CellModel model = parseMmt(
      "[[model]]\nc.V = -50\nc.g = 0\n[c]\ndot(V) = 0\n  label membrane_potential\n"
      "dot(g) = exp(V / 50) * (1 - g) - 3 * g\n",
      "gate");
  SingleCell cell(compileCell(model, Scheme::RushLarsen, Surroundings::Tissue), model.defaultConstants(),
                  model.initialState(), 2);
  cell.advance();
  const double rate = std::exp(-1) + 3;
  EXPECT_NEAR(cell.state()[1], std::exp(-1) / rate * (1 - std::exp(-2 * rate)), 1e-14);
}

TEST(CellCompiler, RatesAreContinuousWhereTheyAreZeroOverZero) {
  const CellModel model = builtIn("beeler-reuter");
  const CellProgram program = compileCell(model, Scheme::RushLarsen, Surroundings::Tissue);
  const auto stepFrom = [&](double millivolts) {
    SingleCell cell(program, model.defaultConstants(), model.initialState(), 0.1);
    cell.setMillivolts(millivolts);
    cell.advance();
    return cell.state();
  };
  for (const double pole : {-47, -23}) {
    for (std::size_t state = 0; state < 2; ++state) {
      EXPECT_NEAR(stepFrom(pole)[state], (stepFrom(pole - 0.1)[state] + stepFrom(pole + 0.1)[state]) / 2,
                  1e-4);
    }
  }
}

}  // namespace
}  // namespace rotorlab
