#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/cardiac/cell/compiler/cell_program.h"

namespace rotorlab {

/// The potentials, in mV, at which a table has rows. Outside this range, the first or last row is used.
struct TableRange {
  static constexpr double lowest = -150;
  static constexpr double spacing = 0.1;
  static constexpr std::size_t rows = 3001;
};

/// A cell program divided into what the host computes when a constant changes (uniforms and
/// table columns) and the OpenCL C that does the rest in every cell.
class CellKernel {
 public:
  /// How many expensive functions of the potential alone a step calls, which a table would spare.
  static std::size_t tabulatedCalls(const CellProgram& program);

  /// With `tables`, expensive terms that depend on the potential alone are read from columns of a table.
  CellKernel(CellProgram program, bool tables, std::size_t rowMultiple = 4);

  /// Defines react(y, column, uniform, open), which steps the states y in place, and
  /// EACH_EULER_STATE(X), which repeats X(state) for those after the potential that are not gates. It relies
  /// on the types and macros of gpu/runtime/arithmetic.cl, and holds no text from the model's file.
  std::string source() const;

  /// The columns are padded to a multiple of `rowMultiple`.
  std::size_t rowLength() const { return (columns_.size() + rowMultiple_ - 1) / rowMultiple_ * rowMultiple_; }
  std::size_t columnCount() const { return columns_.size(); }
  std::size_t uniformCount() const { return uniforms_.size(); }

  std::vector<double> uniforms(std::span<const double> constants, double step) const;
  std::vector<double> table(std::span<const double> constants, double step) const;

 private:
  std::string valueOf(Expr expr) const;

  CellProgram program_;
  std::size_t rowMultiple_;
  std::vector<Expr> body_;
  std::vector<Expr> uniforms_;
  std::vector<Expr> columns_;
};

}  // namespace rotorlab
