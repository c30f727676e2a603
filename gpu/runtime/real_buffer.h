#pragma once

#include "gpu/runtime/opencl.h"

namespace rotorlab {

/// Device memory for floats or doubles, as the run's precision says. The host sees doubles.
class RealBuffer {
 public:
  RealBuffer() = default;
  RealBuffer(const cl::CommandQueue& queue, bool doublePrecision, std::size_t count);

  /// Makes a buffer that holds a copy of `values`.
  static RealBuffer of(const cl::CommandQueue& queue, bool doublePrecision, std::span<const double> values);

  const cl::Buffer& memory() const {
    return valueBytes_ == sizeof(double) ? doubles_.memory() : floats_.memory();
  }
  std::size_t bytes() const { return doubles_.bytes() + floats_.bytes(); }
  std::size_t valueBytes() const { return valueBytes_; }

  void write(const cl::CommandQueue& queue, std::span<const double> values, std::size_t first = 0);
  std::vector<double> read(const cl::CommandQueue& queue, std::size_t count, std::size_t first = 0) const;

 private:
  std::size_t valueBytes_ = sizeof(float);
  Buffer<float> floats_;
  Buffer<double> doubles_;
};

}  // namespace rotorlab
