#include "gpu/runtime/real_buffer.h"

namespace rotorlab {

RealBuffer::RealBuffer(const cl::CommandQueue& queue, bool doublePrecision, std::size_t count)
    : valueBytes_(doublePrecision ? sizeof(double) : sizeof(float)),
      floats_(doublePrecision ? Buffer<float>() : Buffer<float>(queue, count)),
      doubles_(doublePrecision ? Buffer<double>(queue, count) : Buffer<double>()) {}

RealBuffer RealBuffer::of(const cl::CommandQueue& queue, bool doublePrecision,
                          std::span<const double> values) {
  RealBuffer buffer(queue, doublePrecision, values.size());
  buffer.write(queue, values);
  return buffer;
}

void RealBuffer::write(const cl::CommandQueue& queue, std::span<const double> values, std::size_t first) {
  if (valueBytes_ == sizeof(double)) {
    doubles_.write(queue, values, first);
  } else {
    floats_.write(queue, std::vector<float>(values.begin(), values.end()), first);
  }
}

std::vector<double> RealBuffer::read(const cl::CommandQueue& queue, std::size_t count,
                                     std::size_t first) const {
  if (valueBytes_ == sizeof(double)) return doubles_.read(queue, count, first);
  const std::vector<float> values = floats_.read(queue, count, first);
  return {values.begin(), values.end()};
}

}  // namespace rotorlab
