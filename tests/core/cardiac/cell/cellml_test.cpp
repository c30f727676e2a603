#include <rapidcheck.h>
#include <cmath>

#include "core/cardiac/cell/formats/cellml_reader.h"
#include "core/cardiac/cell/single_cell.h"
#include "core/support/files.h"
#include "tests/support/damage.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

using Files = std::map<std::string, std::string>;

CellModel modelOf(const Files& files) {
  const auto load = [&](const std::string& name) -> const std::string& {
    if (!files.contains(name)) throw InputError(name, "there is no such file.");
    return files.at(name);
  };
  return buildCellModel(readCellml("a.cellml", load), "a.cellml");
}

/// The rate is on line 6.
std::string cellWithRate(const std::string& rate, const std::string& inside = {},
                         const std::string& after = {}) {
  return R"(<model xmlns="http://www.cellml.org/cellml/1.1#" xmlns:xlink="http://www.w3.org/1999/xlink" name="m">
<units name="ms"><unit units="second" prefix="milli"/></units> <units name="mV"><unit units="volt" prefix="-3"/></units>
<component name="cell"> <variable name="t" units="ms"/> <variable name="V" units="mV" initial_value="-80"/>
<math xmlns="http://www.w3.org/1998/Math/MathML">
<apply><eq/><apply><diff/><bvar><ci>t</ci></bvar><ci>V</ci></apply>
)" + rate +
         "\n</apply></math>" + inside + "</component>\n" + after + "</model>";
}

double firstRateOf(const CellModel& model) {
  SingleCell cell(compileCell(model, Scheme::Euler, Surroundings::Alone), model.defaultConstants(),
                  model.initialState(), 1);
  const double before = cell.millivolts();
  cell.advance();
  return cell.millivolts() - before;
}

std::string mathOf(const std::string& operation, const std::vector<std::string>& operands) {
  std::string text = "<apply><" + operation + "/>";
  for (const std::string& operand : operands)
    text += operand[0] == '<' ? operand : "<cn>" + operand + "</cn>";
  return text + "</apply>";
}

TEST(Cellml, EveryOperatorHasItsValue) {
  const std::vector<std::pair<std::string, double>> cases = {
      {mathOf("minus", {"1", mathOf("minus", {"2", "-3"})}), -4},
      {mathOf("divide", {"1", mathOf("times", {"2", "4"})}), 0.125},
      {mathOf("power", {"-2", "2"}), 4},
      {mathOf("power", {"2", mathOf("power", {"3", "2"})}), 512},
      {mathOf("minus", {mathOf("power", {"2", "2"})}), -4},
      {mathOf("root", {"<degree><cn>3</cn></degree>", "8"}), 2},
      {mathOf("log", {"<logbase><cn>2</cn></logbase>", "8"}), 3},
      {mathOf("root", {"<degree><cn>3</cn></degree>", "-8"}), -2},
      {mathOf("root", {"<degree><cn>3</cn></degree>", "<ci>V</ci>"}), std::cbrt(-80)},
      {mathOf("factorial", {"0"}), 1},
      {mathOf("factorial", {mathOf("plus", {"<ci>V</ci>", "85"})}), 120},
      {mathOf("quotient", {"-7", "2"}), -3},
      {mathOf("log", {"100"}), 2},
      {mathOf("rem", {"-7", "3"}), -1},
      {mathOf("min", {"3", "-1", "2"}), -1},
      {mathOf("max", {"3", "5"}), 5},
      {mathOf("lt", {"1", "2", "2"}), 0},
      {mathOf("xor", {"<true/>", "<false/>"}), 1},
      {mathOf("or", {"<true/>", mathOf("and", {"<true/>", "<false/>"})}), 1},
      {mathOf("not", {mathOf("gt", {"1", "2"})}), 1},
      {mathOf("tanh", {"-0.3"}), std::tanh(-0.3)},
      {mathOf("sinh", {"0.3"}), std::sinh(0.3)},
      {mathOf("sech", {"0.3"}), 1 / std::cosh(0.3)},
      {mathOf("coth", {"0.3"}), 1 / std::tanh(0.3)},
      {mathOf("arcsinh", {"-0.3"}), std::asinh(-0.3)},
      {mathOf("arccoth", {"3"}), std::atanh(1.0 / 3)},
      {mathOf("arcsech", {"0.5"}), std::acosh(2.0)},
      {mathOf("cot", {"0.3"}), 1 / std::tan(0.3)},
      {R"(<cn type="e-notation"> 2.5 <sep/> -1 </cn>)", 0.25},
      {R"(<cn type="rational">1<sep/>4</cn>)", 0.25},
      {"<piecewise><piece><cn>1</cn><false/></piece><piece><cn>2</cn><true/></piece></piecewise>", 2},
      {"<semantics><pi/><annotation>x</annotation></semantics>", std::acos(-1.0)}};
  for (const auto& [math, value] : cases)
    EXPECT_NEAR(firstRateOf(modelOf({{"a.cellml", cellWithRate(math)}})), value, 1e-12) << math;
}

/// A leak in seconds and volts, whose constant is in a component that it encapsulates.
constexpr const char* library = R"(<model xmlns="http://www.cellml.org/cellml/2.0#" name="library">
<units name="V_per_s"><unit units="volt"/><unit units="second" exponent="-1"/></units>
<component name="unused"/> <component name="rate"><variable name="k" units="hertz" initial_value="250"/></component>
<component name="leak"> <variable name="E" units="volt"/> <variable name="k" units="hertz"/> <variable name="I" units="V_per_s"/>
<variable name="time" units="second"/> <variable name="w" units="dimensionless" initial_value="0"/>
<math xmlns="http://www.w3.org/1998/Math/MathML">
<apply><eq/><ci>I</ci><apply><times/><ci>k</ci><ci>E</ci></apply></apply>
<apply><eq/><apply><diff/><bvar><ci>time</ci></bvar><ci>w</ci></apply><ci>k</ci></apply></math></component>
<encapsulation><component_ref component="leak"><component_ref component="rate"/></component_ref></encapsulation>
<connection component_1="leak" component_2="rate"><map_variables variable_1="k" variable_2="k"/></connection></model>)";

std::string cellThatImports(const std::string& address) {
  return cellWithRate(
      mathOf("minus", {"<ci>I</ci>"}), R"(<variable name="I" units="kilo"/>)",
      R"(<import xlink:href=")" + address +
          R"("><component name="in" component_ref="leak"/><units name="base" units_ref="V_per_s"/></import>
<units name="kilo"><unit units="base" multiplier="1000"/></units>
<connection><map_components component_1="cell" component_2="in"/><map_variables variable_1="V" variable_2="E"/>
<map_variables variable_1="I" variable_2="I"/><map_variables variable_1="t" variable_2="time"/></connection>)");
}

TEST(Cellml, ImportsAndConvertsUnitsWhereVariablesMeet) {
  const CellModel model =
      modelOf({{"a.cellml", cellThatImports("parts/my%20leak.xml")}, {"parts/my leak.xml", library}});
  SingleCell cell(compileCell(model, Scheme::Euler, Surroundings::Alone), model.defaultConstants(),
                  model.initialState(), 1);
  cell.advance();
  EXPECT_NEAR(cell.millivolts(), -80 + 0.02, 1e-12)
      << "250 /s times -0.08 V is -20 V/s, which the cell takes in thousands.";
  EXPECT_NEAR(cell.state()[1], 0.25, 1e-12) << "250 a second, for a millisecond.";
}

TEST(Cellml, AModelInSecondsAndVoltsRunsInMillisecondsAndMillivolts) {
  std::string text = cellWithRate("<cn>3</cn>");
  for (const auto& [from, to] :
       {std::pair<std::string, std::string>{R"(units="ms"/>)", R"(units="second"/>)"},
        {R"(units="mV" initial_value="-80")", R"(units="volt" initial_value="-0.08")"}})
    text.replace(text.find(from), from.size(), to);
  const CellModel model = modelOf({{"a.cellml", text}});
  EXPECT_NEAR(model.potential.toMillivolts(model.states[0].value), -80, 1e-12);
  EXPECT_NEAR(firstRateOf(model), 3, 1e-12);
}

TEST(Cellml, WhatIsWrongIsSaidWithItsLineAndName) {
  const auto refusal = [](const std::string& text) {
    return refusalOf([&] { modelOf({{"a.cellml", text}, {"b.cellml", library}}); });
  };
  const std::string two = R"(<variable name="x" units="mV"/><variable name="y" units="mV"/>)";
  const auto equations = [](const std::string& body) {
    return R"(<math xmlns="http://www.w3.org/1998/Math/MathML">)" + body + "</math>";
  };
  EXPECT_THAT(refusal(cellWithRate("<cn>1</ci>")), AllOf(HasSubstr("a.cellml:6"), HasSubstr("XML")));
  EXPECT_THAT(refusal(cellWithRate(mathOf("gamma", {"1"}))),
              AllOf(HasSubstr("a.cellml:6"), HasSubstr("<gamma>")));
  EXPECT_THAT(refusal(cellWithRate("<cn>1</cn>", "<varaible/>")),
              AllOf(HasSubstr("a.cellml:7"), HasSubstr("'variable'")));
  EXPECT_THAT(refusal(cellWithRate("<ci>W</ci>")), AllOf(HasSubstr("a.cellml:6"), HasSubstr("'W'")));
  EXPECT_THAT(refusal(cellWithRate("<ci>x</ci>", two)),
              AllOf(HasSubstr("a.cellml:6"), HasSubstr("cell.x is undefined")));
  EXPECT_THAT(
      refusal(cellWithRate("<ci>x</ci>", two + equations(mathOf("eq", {"<ci>x</ci>", "<ci>y</ci>"}) +
                                                         mathOf("eq", {"<ci>y</ci>", "<ci>x</ci>"})))),
      AllOf(HasSubstr("a.cellml:7"), HasSubstr("cell.x -> cell.y -> cell.x")));
  EXPECT_THAT(refusal(cellThatImports("gone.cellml")),
              AllOf(HasSubstr("a.cellml:8"), HasSubstr("'gone.cellml' is missing")));
  EXPECT_THAT(refusal(cellThatImports("https://example.invalid/b.cellml")), HasSubstr("nothing is fetched"));
  EXPECT_THAT(refusal(cellWithRate(
                  "<cn>1</cn>", "",
                  R"(<import xlink:href="a.cellml"><component name="x" component_ref="x"/></import>)")),
              HasSubstr("circle"));
  EXPECT_THAT(refusal(R"(<!DOCTYPE model [<!ENTITY e SYSTEM "b.cellml">]>)" + cellWithRate("<cn>&e;</cn>")),
              HasSubstr("'&e;'"));
}

TEST(Cellml, ADamagedModelCompilesOrIsRefusedByName) {
  EXPECT_TRUE(rc::check([&] {
    const bool damagesMain = *rc::gen::arbitrary<bool>();
    Files files = {{"a.cellml", cellThatImports("b.cellml")}, {"b.cellml", library}};
    std::string& text = files.at(damagesMain ? "a.cellml" : "b.cellml");
    text = decodeText(damaged(text));
    const std::string refusal =
        refusalOf([&] { compileCell(modelOf(files), Scheme::RushLarsen, Surroundings::Tissue); });
    RC_ASSERT(refusal == "no error" || refusal.find(".cellml") == 1);
  }));
}

}  // namespace
}  // namespace rotorlab
