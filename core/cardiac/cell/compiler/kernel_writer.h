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
  /// With `tables`, expensive terms that depend on the potential alone are read from columns of a table.
  CellKernel(CellProgram program, bool tables);

  /// Defines react(y, column, uniform, open), which steps the states y in place. It relies on
  /// the types and macros of gpu/runtime/arithmetic.cl, and holds no text from the model's file.
  std::string source() const;

  /// The columns are padded to a multiple of four.
  std::size_t rowLength() const { return (columns_.size() + 3) / 4 * 4; }
  std::size_t columnCount() const { return columns_.size(); }
  std::size_t uniformCount() const { return uniforms_.size(); }

  std::vector<double> uniforms(std::span<const double> constants, double step) const;
  std::vector<double> table(std::span<const double> constants, double step) const;

 private:
  std::string valueOf(Expr expr) const;

  CellProgram program_;
  std::vector<Expr> body_;
  std::vector<Expr> uniforms_;
  std::vector<Expr> columns_;
};

}  // namespace rotorlab
