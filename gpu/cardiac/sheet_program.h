#pragma once

#include <cstdint>
#include <string>

#include "core/cardiac/sheet_solver.h"
#include "core/cell/kernel_writer.h"

namespace rotorlab {

enum class KernelShape : std::uint8_t { Gpu, Cpu };

/// The OpenCL C of a sheet for one cell model, shape and precision. It holds no size and no
/// constant, so a new grid or a slider never waits for the compiler.
class SheetProgram {
 public:
  SheetProgram(const SheetSetup& setup, KernelShape shape);

  const CellKernel& cell() const { return cell_; }
  KernelShape shape() const { return shape_; }

  /// The number of neighbouring nodes whose values of one state lie together.
  int block() const { return shape_ == KernelShape::Gpu ? 32 : 8; }

  std::string source() const;
  std::string options() const;
  std::string method() const;

 private:
  KernelShape shape_;
  bool doublePrecision_;
  std::size_t stateCount_;
  CellKernel cell_;
};

}  // namespace rotorlab
