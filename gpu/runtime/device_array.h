#pragma once

#include "core/simulation/snapshot.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/real_buffer.h"

namespace rotorlab {

/// An array of a snapshot, in a device's memory. Whoever fills it waits until that is done.
class DeviceArray final : public HeldArray {
 public:
  DeviceArray(std::shared_ptr<Device> device, const cl::CommandQueue& queue, bool doublePrecision,
              std::size_t count)
      : device_(std::move(device)), buffer_(queue, doublePrecision, count), count_(count) {}

  /// Null unless the array is on this device, in this precision.
  static const DeviceArray* on(const Device& device, bool doublePrecision, const HeldArray& held) {
    const auto* array = dynamic_cast<const DeviceArray*>(&held);
    const std::size_t bytes = doublePrecision ? sizeof(double) : sizeof(float);
    const bool fits =
        array != nullptr && array->device_.get() == &device && array->buffer_.valueBytes() == bytes;
    return fits ? array : nullptr;
  }

  std::size_t bytes() const override { return buffer_.bytes(); }
  std::vector<double> values() const override { return buffer_.read(device_->displayQueue(), count_); }
  const cl::Buffer& memory() const { return buffer_.memory(); }

 private:
  std::shared_ptr<Device> device_;
  RealBuffer buffer_;
  std::size_t count_;
};

}  // namespace rotorlab
