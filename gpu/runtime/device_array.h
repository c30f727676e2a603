#pragma once

#include "core/simulation/snapshot.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/real_buffer.h"

namespace rotorlab {

/// An array of a snapshot, in a device's memory. Saving one does not wait for the device.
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
    if (fits) array->wait();
    return fits ? array : nullptr;
  }

  /// Call it once the commands that fill it are in the queue.
  void noteFilledBy(const cl::CommandQueue& queue) {
    check(queue.enqueueMarkerWithWaitList(nullptr, &filled_), "Saving a state");
    check(queue.flush(), "Saving a state");
  }

  std::size_t bytes() const override { return buffer_.bytes(); }
  std::vector<double> values() const override {
    wait();
    return buffer_.read(device_->displayQueue(), count_);
  }
  const cl::Buffer& memory() const { return buffer_.memory(); }

 private:
  void wait() const { check(filled_.wait(), "Saving a state"); }

  std::shared_ptr<Device> device_;
  RealBuffer buffer_;
  std::size_t count_;
  cl::Event filled_;
};

}  // namespace rotorlab
