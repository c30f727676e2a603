#pragma once

#include <span>
#include <vector>

#include "core/cardiac/cell/model/graph.h"

namespace rotorlab {

/// Interprets expressions in double precision, for `width` cells at a time.
class Evaluator {
 public:
  Evaluator(const Graph& graph, const std::vector<Expr>& outputs, std::size_t width = 1);

  /// Computes the terms that are the same in every cell.
  void setUniforms(std::span<const double> constants, double step);

  /// The place to write a leaf's values. It is safe to write a leaf that the outputs do not use.
  std::span<double> input(Op op, std::size_t index = 0);

  void run() { execute(varying_); }
  /// As run(), with every value rounded as in single precision.
  void runInSingle();
  std::span<const double> output(std::size_t index) const { return {&values_[outputs_[index]], width_}; }

 private:
  struct Instruction {
    Op op = Op::Number;
    std::size_t result = 0;
    std::array<std::size_t, 3> arguments{};
  };

  void execute(std::span<const Instruction> instructions);

  std::size_t width_;
  std::vector<double> values_;
  std::vector<Instruction> uniform_;
  std::vector<Instruction> varying_;
  std::vector<std::vector<std::size_t>> leaves_;  ///< Offsets into values_, by operation and index.
  std::vector<std::size_t> outputs_;
};

/// The values of expressions that depend on constants and the time step alone.
std::vector<double> evaluateUniforms(const Graph& graph, const std::vector<Expr>& expressions,
                                     std::span<const double> constants, double step = 0);

}  // namespace rotorlab
