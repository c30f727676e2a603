#include "core/cardiac/cell/compiler/kernel_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/cardiac/cell/compiler/gpu_optimiser.h"
#include "core/cardiac/cell/model/evaluator.h"

namespace rotorlab {
namespace {

std::string_view patternOf(Op op) {
  static const std::map<Op, std::string_view> patterns = {{Op::Open, "open"},
                                                          {Op::Negate, "-{}"},
                                                          {Op::Exp, "EXP({})"},
                                                          {Op::Exprel, "exprel({})"},
                                                          {Op::Log, "LOG({})"},
                                                          {Op::Sqrt, "sqrt({})"},
                                                          {Op::Sin, "sin({})"},
                                                          {Op::Cos, "cos({})"},
                                                          {Op::Tan, "tan({})"},
                                                          {Op::Asin, "asin({})"},
                                                          {Op::Acos, "acos({})"},
                                                          {Op::Atan, "atan({})"},
                                                          {Op::Abs, "fabs({})"},
                                                          {Op::Floor, "floor({})"},
                                                          {Op::Ceil, "ceil({})"},
                                                          {Op::Add, "{} + {}"},
                                                          {Op::Subtract, "{} - {}"},
                                                          {Op::Multiply, "{} * {}"},
                                                          {Op::Power, "pow({}, {})"},
                                                          {Op::Divide, "DIVIDE({}, {})"},
                                                          {Op::Less, "TRUTH({} < {})"},
                                                          {Op::LessOrEqual, "TRUTH({} <= {})"},
                                                          {Op::Equal, "TRUTH({} == {})"},
                                                          {Op::Select, "CHOOSE({}, {}, {})"}};
  return patterns.at(op);
}

bool isDear(Op op) {
  return (op >= Op::Exp && op <= Op::Atan) || op == Op::Power;
}

/// Finds the terms that are worth a table: they depend on the potential alone, and call an expensive
/// function.
std::vector<bool> worthAColumn(const CellProgram& program) {
  std::vector<bool> worth(program.graph.size());
  for (const Expr expr : program.graph.reachable(program.next)) {
    const Node node = program.graph[expr];
    const auto isWorth = [&](Expr argument) { return argument != noExpr && worth[argument]; };
    worth[expr] =
        node.level == Level::Potential && (isDear(node.op) || std::ranges::any_of(node.arguments, isWorth));
  }
  // Conditions are not tabulated, because interpolating between 0 and 1 would turn false into true.
  for (const Expr expr : program.graph.reachable(program.next)) {
    const Node node = program.graph[expr];
    if (node.op == Op::Select) worth[node.arguments[0]] = false;
  }
  return worth;
}

}  // namespace

std::size_t CellKernel::tabulatedCalls(const CellProgram& program) {
  return static_cast<std::size_t>(
      std::ranges::count_if(program.graph.reachable(program.next), [&](Expr expr) {
        return program.graph[expr].level == Level::Potential && isDear(program.graph[expr].op);
      }));
}

CellKernel::CellKernel(CellProgram program, bool tables, std::size_t rowMultiple)
    : program_(tables ? std::move(program) : optimisedForGpu(std::move(program))), rowMultiple_(rowMultiple) {
  const Graph& graph = program_.graph;
  const std::vector<bool> isColumn = tables ? worthAColumn(program_) : std::vector<bool>(graph.size());
  body_ = graph.reachable(program_.next,
                          [&](Expr expr) { return isColumn[expr] || graph[expr].level <= Level::Uniform; });
  for (const Expr expr : body_) {
    const Node node = graph[expr];
    if (isColumn[expr]) columns_.push_back(expr);
    if (node.level == Level::Uniform || !std::isfinite(node.value)) uniforms_.push_back(expr);
  }
}

std::string CellKernel::valueOf(Expr expr) const {
  if (const auto at = std::ranges::find(uniforms_, expr); at != uniforms_.end()) {
    return fmt::format("(real)(uniform[{}])", at - uniforms_.begin());
  }
  if (const auto at = std::ranges::find(columns_, expr); at != columns_.end()) {
    return fmt::format("column[{}]", at - columns_.begin());
  }
  const Node node = program_.graph[expr];
  if (node.op == Op::Number) return fmt::format("NUMBER({:.17e})", node.value);
  if (node.op == Op::State) return fmt::format("y[{}]", node.index);
  const auto name = [&](std::size_t argument) { return fmt::format("t{}", node.arguments[argument]); };
  if (node.op == Op::Power && program_.graph.is(node.arguments[0], 2))
    return fmt::format("EXP2({})", name(1));
  return fmt::format(fmt::runtime(patternOf(node.op)), name(0), name(1), name(2));
}

std::string CellKernel::source() const {
  std::string text = "INLINE void react(real* y, const real* column, UNIFORMS uniform, real open) {\n";
  for (const Expr expr : body_) text += fmt::format("  const real t{} = {};\n", expr, valueOf(expr));
  for (std::size_t state = 0; state < program_.next.size(); ++state) {
    text += fmt::format("  y[{}] = t{};\n", state, program_.next[state]);
  }
  text += "}\n#define EACH_EULER_STATE(X)";
  for (std::size_t state = 1; state < program_.gates.size(); ++state) {
    if (!program_.gates[state]) text += fmt::format(" X({})", state);
  }
  return text + "\n";
}

std::vector<double> CellKernel::uniforms(std::span<const double> constants, double step) const {
  return evaluateUniforms(program_.graph, uniforms_, constants, step);
}

std::vector<double> CellKernel::table(std::span<const double> constants, double step) const {
  Evaluator evaluator(program_.graph, columns_);
  evaluator.setUniforms(constants, step);
  std::vector<double> values(TableRange::rows * rowLength());
  for (std::size_t row = 0; row < TableRange::rows; ++row) {
    const double millivolts = TableRange::lowest + TableRange::spacing * static_cast<double>(row);
    // Rows lie on round potentials, and so do any 0/0 points that the compiler did not recognise. A tiny
    // offset avoids them.
    constexpr double offRound = 1e-7;
    evaluator.input(Op::State, 0)[0] = program_.potential.fromMillivolts(millivolts + offRound);
    evaluator.run();
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      values[row * rowLength() + column] = evaluator.output(column)[0];
    }
  }
  return values;
}

}  // namespace rotorlab
