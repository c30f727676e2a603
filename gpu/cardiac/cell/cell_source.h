#pragma once

#include <cstdint>
#include <string>

#include "core/cardiac/cell/compiler/kernel_writer.h"
#include "gpu/runtime/kernel_source.h"

namespace rotorlab {

/// The OpenCL C of one cell model in one shape and precision, for a solver's kernels to follow. It
/// holds no size and no constant, so a new grid or a slider never waits for the compiler.
class CellSource {
 public:
  /// The potential of the program is in mV.
  CellSource(const CellProgram& program, bool doublePrecision, KernelShape shape);

  const CellKernel& cell() const { return cell_; }
  KernelShape shape() const { return shape_; }
  int block() const { return blockOf(shape_); }

  /// Whether its kernels take the uniforms as an argument, and not in a buffer.
  bool takesUniformsByValue() const;
  bool isDouble() const { return doublePrecision_; }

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
