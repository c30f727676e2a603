#pragma once

#include "gpu/cardiac/cell/cell_source.h"
#include "gpu/runtime/real_buffer.h"

namespace rotorlab {

/// What the host works out from a cell's constants and the time step, in the forms that the kernels take.
class CellConstants {
 public:
  /// Does nothing if they are the same as before.
  void update(const cl::CommandQueue& queue, const CellSource& source, const std::vector<double>& constants,
              double step);

  const ValuesOrBuffer& uniforms() const { return argument_; }
  const cl::Buffer& table() const { return table_.memory(); }
  std::size_t bytes() const { return uniforms_.bytes() + table_.bytes(); }

 private:
  std::vector<double> constants_;  ///< These two are what it was made for.
  double step_ = 0;
  ValuesOrBuffer argument_;
  RealBuffer uniforms_;
  RealBuffer table_;
};

}  // namespace rotorlab
