#include "core/cardiac/cell/model/evaluator.h"

#include <algorithm>

#include "core/cardiac/cell/model/arithmetic.h"

namespace rotorlab {

// The first `width` values are a dummy slot, to which unused leaves and absent arguments point.
Evaluator::Evaluator(const Graph& graph, const std::vector<Expr>& outputs, std::size_t width)
    : width_(width), values_(width), leaves_(static_cast<std::size_t>(Op::Open) + 1) {
  std::vector<std::size_t> offsets(graph.size());
  for (const Expr expr : graph.reachable(outputs)) {
    const Node node = graph[expr];
    offsets[expr] = values_.size();
    values_.resize(values_.size() + width, node.op == Op::Open ? 1 : node.value);
    if (node.isLeaf()) {
      std::vector<std::size_t>& places = leaves_[static_cast<std::size_t>(node.op)];
      places.resize(std::max(places.size(), node.index + 1));
      places[node.index] = offsets[expr];
      continue;
    }
    Instruction instruction{.op = node.op, .result = offsets[expr]};
    std::ranges::transform(node.arguments, instruction.arguments.begin(),
                           [&](Expr argument) { return argument == noExpr ? 0 : offsets[argument]; });
    (node.level == Level::Uniform ? uniform_ : varying_).push_back(instruction);
  }
  for (const Expr expr : outputs) outputs_.push_back(offsets[expr]);
}

void Evaluator::setUniforms(std::span<const double> constants, double step) {
  for (std::size_t i = 0; i < constants.size(); ++i) std::ranges::fill(input(Op::Constant, i), constants[i]);
  std::ranges::fill(input(Op::Step), step);
  execute(uniform_);
}

std::span<double> Evaluator::input(Op op, std::size_t index) {
  const std::vector<std::size_t>& places = leaves_[static_cast<std::size_t>(op)];
  return {&values_[index < places.size() ? places[index] : 0], width_};
}

void Evaluator::runInSingle() {
  const auto round = [&](std::size_t first) {
    for (double& value : std::span(values_).subspan(first, width_)) value = static_cast<float>(value);
  };
  for (const Instruction& instruction : varying_) {
    for (const std::size_t argument : instruction.arguments) round(argument);
    execute({&instruction, 1});
    round(instruction.result);
  }
}

void Evaluator::execute(std::span<const Instruction> instructions) {
  // For a single cell, setting up the loop over cells would take longer than the arithmetic.
  if (width_ == 1) {
    double* values = values_.data();
    for (const Instruction& instruction : instructions) {
      withArithmetic(instruction.op, [&](auto function) {
        const auto& [a, b, c] = instruction.arguments;
        values[instruction.result] = function(values[a], values[b], values[c]);
      });
    }
    return;
  }
  for (const Instruction& instruction : instructions) {
    double* result = &values_[instruction.result];
    const double* a = &values_[instruction.arguments[0]];
    const double* b = &values_[instruction.arguments[1]];
    const double* c = &values_[instruction.arguments[2]];
    withArithmetic(instruction.op, [=, width = width_](auto function) {
#pragma omp simd
      for (std::size_t lane = 0; lane < width; ++lane) result[lane] = function(a[lane], b[lane], c[lane]);
    });
  }
}

std::vector<double> evaluateUniforms(const Graph& graph, const std::vector<Expr>& expressions,
                                     std::span<const double> constants, double step) {
  Evaluator evaluator(graph, expressions);
  evaluator.setUniforms(constants, step);
  std::vector<double> values(expressions.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = evaluator.output(i)[0];
  return values;
}

}  // namespace rotorlab
