#pragma once

#include <cstdint>
#include <string>

#include "core/cell/kernel_writer.h"
#include "gpu/runtime/devices.h"

namespace rotorlab {

enum class KernelShape : std::uint8_t { Gpu, Cpu };

inline KernelShape shapeFor(const DeviceInfo& device) {
  return device.isGpu ? KernelShape::Gpu : KernelShape::Cpu;
}

/// The number of neighbouring nodes whose values of one state lie together.
inline int blockOf(KernelShape shape) {
  return shape == KernelShape::Gpu ? 32 : 8;
}

/// Throws InputError if double precision is wanted and the device has none.
void requirePrecision(const DeviceInfo& device, bool doublePrecision);

/// The compiler options that arithmetic.cl needs.
std::string arithmeticOptions(bool doublePrecision, KernelShape shape);

/// The files of gpu/, named without ".cl", one after another.
std::string kernelFiles(std::initializer_list<const char*> names);

/// The OpenCL C of one cell model in one shape and precision, for a solver's kernels to follow. It
/// holds no size and no constant, so a new grid or a slider never waits for the compiler.
class CellSource {
 public:
  CellSource(const CellProgram& program, bool doublePrecision, KernelShape shape);

  const CellKernel& cell() const { return cell_; }
  KernelShape shape() const { return shape_; }
  int block() const { return blockOf(shape_); }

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
