#include "gpu/runtime/device_field.h"

namespace rotorlab {

std::span<const float> DeviceField::values() const {
  std::call_once(copied_, [&] { values_ = buffer_->read(device_->displayQueue(), buffer_->size()); });
  return values_;
}

float DeviceField::at(std::size_t node) const {
  return buffer_->read(device_->displayQueue(), 1, node)[0];
}

std::shared_ptr<const Buffer<float>> FieldPool::take(const cl::CommandQueue& queue) {
  for (const auto& buffer : buffers_) {
    if (buffer.use_count() == 1) return buffer;
  }
  return buffers_.emplace_back(std::make_shared<Buffer<float>>(queue, nodeCount_));
}

}  // namespace rotorlab
