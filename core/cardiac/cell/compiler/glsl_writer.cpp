#include "core/cardiac/cell/compiler/glsl_writer.h"

#include "core/cardiac/cell/compiler/gpu_optimiser.h"

#include <fmt/format.h>
#include <cfloat>
#include <cmath>

namespace rotorlab {

namespace {

std::string_view glslPatternOf(Op op) {
  static const std::map<Op, std::string_view> patterns = {{Op::Open, "open"},
                                                          {Op::Negate, "-{}"},
                                                          {Op::Exp, "exp({})"},
                                                          {Op::Exprel, "exprel({})"},
                                                          {Op::Log, "log({})"},
                                                          {Op::Sqrt, "sqrt({})"},
                                                          {Op::Sin, "sin({})"},
                                                          {Op::Cos, "cos({})"},
                                                          {Op::Tan, "tan({})"},
                                                          {Op::Asin, "asin({})"},
                                                          {Op::Acos, "acos({})"},
                                                          {Op::Atan, "atan({})"},
                                                          {Op::Abs, "abs({})"},
                                                          {Op::Floor, "floor({})"},
                                                          {Op::Ceil, "ceil({})"},
                                                          {Op::Add, "{} + {}"},
                                                          {Op::Subtract, "{} - {}"},
                                                          {Op::Multiply, "{} * {}"},
                                                          {Op::Divide, "{} / {}"},
                                                          {Op::Power, "power({}, {})"},
                                                          {Op::Less, "float({} < {})"},
                                                          {Op::LessOrEqual, "float({} <= {})"},
                                                          {Op::Equal, "float({} == {})"},
                                                          {Op::Select, "{} != 0.0 ? {} : {}"}};
  return patterns.at(op);
}

std::string elementOf(const char* vectors, std::size_t index) {
  return fmt::format("{}[{}].{}", vectors, index / 4, "xyzw"[index % 4]);
}

std::string glslOf(const Graph& graph, const Node& node) {
  if (node.op == Op::Number) return fmt::format("{:.9e}", std::abs(node.value) < FLT_MIN ? 0 : node.value);
  if (node.op == Op::State) return elementOf("y", node.index);
  const auto name = [&](std::size_t argument) { return fmt::format("t{}", node.arguments[argument]); };
  if (node.op == Op::Power && graph.is(node.arguments[0], 2)) return fmt::format("exp2({})", name(1));
  return fmt::format(fmt::runtime(glslPatternOf(node.op)), name(0), name(1), name(2));
}

}  // namespace

GlslCell writeGlsl(const CellProgram& program, const std::string& name, std::size_t firstUniform) {
  const CellProgram optimised = optimisedForGpu(program);
  GlslCell cell{fmt::format("void {}(inout vec4 y[LAYERS], float open) {{\n", name), optimised.graph};
  const Graph& graph = cell.graph;
  for (const Expr expr :
       graph.reachable(optimised.next, [&](Expr one) { return graph[one].level <= Level::Uniform; })) {
    const Node node = graph[expr];
    // GLSL has no literal for infinity.
    const bool isUniform = node.level == Level::Uniform || !(std::abs(node.value) <= FLT_MAX);
    cell.source += fmt::format(
        "  float t{} = {};\n", expr,
        isUniform ? elementOf("uniforms", firstUniform + cell.uniforms.size()) : glslOf(graph, node));
    if (isUniform) cell.uniforms.push_back(expr);
  }
  for (std::size_t state = 0; state < optimised.next.size(); ++state)
    cell.source += fmt::format("  {} = t{};\n", elementOf("y", state), optimised.next[state]);
  cell.source += "}\n";
  return cell;
}

}  // namespace rotorlab
