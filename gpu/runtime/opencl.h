#pragma once

// Only the sources in gpu/ include this heavy header.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

namespace rotorlab {

/// Throws RunError, saying that `doing` failed and why, unless the status is CL_SUCCESS.
void check(cl_int status, std::string_view doing);

/// Use this to list the platforms, since it first prepares what their drivers need.
std::vector<cl::Platform> allPlatforms();

/// Every device of every platform, in the order of DeviceInfo::index.
std::vector<cl::Device> allDevices();

/// Throws RunError, with the sizes, if the queue's device has no room.
cl::Buffer allocate(const cl::CommandQueue& queue, std::size_t bytes);

/// A kernel's argument of numbers in the run's precision: a scalar, a vector or a struct.
struct Reals {
  Reals(bool doublePrecision, std::span<const double> values);
  Reals(bool doublePrecision, std::initializer_list<double> values)
      : Reals(doublePrecision, std::span(values.begin(), values.size())) {}

  std::vector<std::byte> bytes;
};

using ValuesOrBuffer = std::variant<cl::Buffer, Reals>;

/// A kernel that takes its arguments at each launch.
class Kernel {
 public:
  Kernel(const cl::Program& program, const char* name);

  template <typename... Arguments>
  void launch(const cl::CommandQueue& queue, const cl::NDRange& global, const cl::NDRange& local,
              const Arguments&... arguments) {
    cl_uint index = 0;
    (check(set(index++, arguments), name_), ...);
    check(queue.enqueueNDRangeKernel(kernel_, cl::NullRange, global, local), name_);
  }

  std::size_t largestGroup(const cl::Device& device) const;

 private:
  template <typename Argument>
  cl_int set(cl_uint index, const Argument& argument) {
    return kernel_.setArg(index, argument);
  }
  cl_int set(cl_uint index, const Reals& reals) {
    return kernel_.setArg(index, reals.bytes.size(), reals.bytes.data());
  }
  cl_int set(cl_uint index, const ValuesOrBuffer& either) {
    return std::visit([this, index](const auto& argument) { return this->set(index, argument); }, either);
  }

  std::string_view name_;
  cl::Kernel kernel_;
  mutable std::size_t largestGroup_ = 0;  ///< A program is built for one device.
};

/// Device memory for `count` values, at first all zero. Transfers wait until they are done.
template <typename T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(const cl::CommandQueue& queue, std::size_t count) : Buffer(unfilled(queue, count)) { clear(queue); }

  /// Makes a buffer without clearing it.
  static Buffer unfilled(const cl::CommandQueue& queue, std::size_t count) {
    Buffer buffer;
    buffer.count_ = std::max<std::size_t>(count, 1);
    buffer.memory_ = allocate(queue, buffer.bytes());
    return buffer;
  }

  /// Makes a buffer that holds a copy of `values`.
  static Buffer of(const cl::CommandQueue& queue, std::span<const T> values) {
    Buffer buffer = unfilled(queue, values.size());
    buffer.write(queue, values);
    return buffer;
  }

  const cl::Buffer& memory() const { return memory_; }
  std::size_t size() const { return count_; }
  std::size_t bytes() const { return count_ * sizeof(T); }

  void clear(const cl::CommandQueue& queue, T value = {}) const {
    check(queue.enqueueFillBuffer(memory_, value, 0, bytes()), "Clearing device memory");
  }

  void write(const cl::CommandQueue& queue, std::span<const T> values, std::size_t first = 0) {
    if (values.empty()) return;
    check(queue.enqueueWriteBuffer(memory_, CL_TRUE, first * sizeof(T), values.size_bytes(), values.data()),
          "Writing to the device");
  }

  std::vector<T> read(const cl::CommandQueue& queue, std::size_t count, std::size_t first = 0) const {
    std::vector<T> values(count);
    if (count == 0) return values;
    check(queue.enqueueReadBuffer(memory_, CL_TRUE, first * sizeof(T), count * sizeof(T), values.data()),
          "Reading from the device");
    return values;
  }

 private:
  std::size_t count_ = 0;
  cl::Buffer memory_;
};

}  // namespace rotorlab
