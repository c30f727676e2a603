#pragma once

#include "core/psystem/psystem_solver.h"
#include "gpu/psystem/records.h"

namespace rotorlab::psystem {

/// Device memory that grows on demand, and then loses what it held.
template <typename T>
class Store {
 public:
  /// The capacity that it would allocate for so many. Small buffers grow in large steps, since allocating is
  /// slow.
  double bytesFor(double count) const {
    constexpr double smallBytes = 16e6;
    const double needed = count * sizeof(T);
    if (count <= static_cast<double>(buffer_.size()) && buffer_.size() > 0)
      return static_cast<double>(buffer_.bytes());
    return std::max({1024.0, std::min(8 * needed, smallBytes), 1.125 * needed});
  }

  void reserve(const cl::CommandQueue& queue, std::size_t count) {
    const auto size = static_cast<std::size_t>(bytesFor(static_cast<double>(count))) / sizeof(T);
    if (size == buffer_.size()) return;
    buffer_ = {};
    buffer_ = Buffer<T>::unfilled(queue, size);
  }

  void clear(const cl::CommandQueue& queue, std::size_t count) const {
    if (count > 0)
      check(queue.enqueueFillBuffer(memory(), cl_uint{0}, 0, count * sizeof(T)), "Clearing device memory");
  }

  const cl::Buffer& memory() const { return buffer_.memory(); }
  Buffer<T>* operator->() { return &buffer_; }
  const Buffer<T>* operator->() const { return &buffer_; }

 private:
  Buffer<T> buffer_;
};

/// One configuration on a device, with the plans for the step that follows it.
struct Generation {
  struct Extent {
    std::size_t membranes = 0;
    std::size_t room = 0;        ///< For stocks.
    std::size_t parentRoom = 0;  ///< The first part of that, for membranes with children.
    bool isWide = false;         ///< Counts have 64 bits.
  };

  static Extent extentOf(const Configuration& configuration);

  /// The bytes that it would take in total, and in its largest buffer.
  std::array<double, 2> bytesFor(const Extent& wanted) const;
  void reserve(const cl::CommandQueue& queue, const Extent& wanted);
  void widen(const cl::CommandQueue& queue);

  void write(const cl::CommandQueue& queue, const Configuration& configuration);
  Configuration read(const cl::CommandQueue& queue) const;
  Compartment membraneAt(const cl::CommandQueue& queue, Id index) const;
  RulesUsed rulesUsedOf(const cl::CommandQueue& queue, Id index) const;

  Extent extent;
  Store<MembraneRecord> membranes;
  Store<PlanRecord> plans;
  Store<cl_uint> objects;
  Store<cl_uint> lows;
  Store<cl_uint> highs;
  Store<cl_uint> demands;
};

}  // namespace rotorlab::psystem
