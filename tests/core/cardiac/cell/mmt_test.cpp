#include <fmt/core.h>
#include <rapidcheck.h>

#include <cmath>

#include "core/cardiac/cell/compiler/kernel_writer.h"
#include "core/cardiac/cell/single_cell.h"
#include "core/support/files.h"
#include "core/support/resources.h"
#include "tests/support/damage.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

/// The expression is on line 6.
CellModel modelWithRate(const std::string& rate, const std::string& more = {}) {
  return parseMmt(
      "[[model]]\nc.V = 0.5\n[c]\ndot(V) = rate\n  label membrane_potential\nrate = " + rate + "\n" + more,
      "cell.mmt");
}

double valueOf(const std::string& expression) {
  const CellModel model = modelWithRate(expression);
  SingleCell cell(compileCell(model, Scheme::Euler, Surroundings::Alone), model.defaultConstants(),
                  model.initialState(), 1);
  cell.advance();
  return cell.state()[0] - 0.5;
}

/// A random expression in V, with its value at V = 0.5.
std::pair<std::string, double> randomExpression(int depth) {
  const auto below = [](int limit) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit)); };
  if (depth == 0) {
    const double number = below(12) / 4.0;
    return below(2) == 0 ? std::pair(std::string("V"), 0.5) : std::pair(formatExact(number), number);
  }
  const auto [a, x] = randomExpression(depth - 1);
  const auto [b, y] = randomExpression(below(depth));
  switch (below(7)) {
    case 0: return {fmt::format("({} + {})", a, b), x + y};
    case 1: return {fmt::format("({} - {})", a, b), x - y};
    case 2: return {fmt::format("({} * {})", a, b), x * y};
    case 3: return {fmt::format("({} / (1 + ({})^2))", a, b), x / (1 + y * y)};
    case 4: return {fmt::format("exp(-abs({}))", a), std::exp(-std::abs(x))};
    case 5: return {fmt::format("if(V < 0.7, {}, {})", a, b), x};
    default: return {fmt::format("(-{})", a), -x};
  }
}

TEST(Mmt, CompiledExpressionsKeepTheirValue) {
  EXPECT_TRUE(rc::check([] {
    const auto [text, value] = randomExpression(5);
    RC_LOG() << text;
    RC_ASSERT(std::abs(valueOf(text) - value) <= 1e-9 * (1 + std::abs(value)));
  }));
}

TEST(Mmt, OperatorsHaveTheirPrecedence) {
  EXPECT_EQ(valueOf("1 + 2 * 3 ^ 2"), 19);
  EXPECT_EQ(valueOf("-2 ^ 2"), -4);
  EXPECT_EQ(valueOf("8 / 4 / 2 [mV]"), 1);
  EXPECT_EQ(valueOf("7 // 2 + 7 % 2"), 4);
  EXPECT_EQ(valueOf("piecewise(V > 1 or V < 0, 5, not (V == 0), 6, 7)"), 6);
}

TEST(Mmt, MistakesAreNamedWithTheirLine) {
  const auto refusal = [](const std::string& rate, const std::string& more = {}) {
    return refusalOf([&] { modelWithRate(rate, more); });
  };
  EXPECT_THAT(refusal("gane * V", "gain = 2"),
              AllOf(HasSubstr("cell.mmt:6"), HasSubstr("Did you mean 'gain'")));
  EXPECT_THAT(refusal("expp(V)"), AllOf(HasSubstr("cell.mmt:6"), HasSubstr("'exp'")));
  EXPECT_THAT(refusal("0,5 * V"), HasSubstr("decimal point"));
  EXPECT_THAT(refusal("(V"), HasSubstr("never closed"));
  EXPECT_THAT(refusal("a", "a = rate"), HasSubstr("depends on itself"));
  EXPECT_THAT(refusal("1", "dot(w) = 1"), AllOf(HasSubstr("cell.mmt:7"), HasSubstr("no initial value")));
  EXPECT_THAT(refusal(std::string(100'000, '(') + "1" + std::string(100'000, ')')),
              HasSubstr("nested too deeply"));
}

TEST(Mmt, ADamagedModelCompilesOrIsRefusedByName) {
  const std::string clean = resource("resources/cells/beeler-reuter.mmt");
  EXPECT_TRUE(rc::check([&] {
    const std::string text = decodeText(damaged(clean));
    const std::string refusal =
        refusalOf([&] { compileCell(parseMmt(text, "cell.mmt"), Scheme::RushLarsen, Surroundings::Tissue); });
    RC_ASSERT(refusal == "no error" || refusal.starts_with("cell.mmt"));
  }));
}

TEST(Mmt, NoNameReachesTheKernel) {
  const CellModel model = modelWithRate("telltale * exp(V)", "telltale = 3");
  const std::string source =
      CellKernel(compileCell(model, Scheme::RushLarsen, Surroundings::Tissue), false).source();
  EXPECT_THAT(source, AllOf(HasSubstr("EXP2("), testing::Not(HasSubstr("telltale"))));
}

}  // namespace
}  // namespace rotorlab
