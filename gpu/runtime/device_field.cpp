#include "gpu/runtime/device_field.h"

namespace rotorlab {

std::span<const float> DeviceField::values() const {
  std::call_once(copied_, [&] { values_ = buffer_->read(device_->displayQueue(), size_); });
  return values_;
}

float DeviceField::at(std::size_t node) const {
  return buffer_->read(device_->displayQueue(), 1, node)[0];
}

std::shared_ptr<const Field> finishField(const std::shared_ptr<Device>& device, const cl::CommandQueue& queue,
                                         const std::shared_ptr<const Buffer<float>>& buffer,
                                         std::size_t size) {
  // On a CPU, copy now: a later read would have to wait for the threads that the solver keeps busy.
  if (!device->info().isGpu) return std::make_shared<HostField>(buffer->read(queue, size));
  check(queue.finish(), "Making a field");
  return std::make_shared<DeviceField>(device, buffer, size);
}

cl::Buffer residentOn(const Device& device, const cl::CommandQueue& queue, const Field& field,
                      Buffer<float>& staging) {
  const auto* resident = dynamic_cast<const DeviceField*>(&field);
  if (resident != nullptr && &resident->device() == &device) return resident->buffer().memory();
  if (staging.size() != field.size()) staging = Buffer<float>(queue, field.size());
  staging.write(queue, field.values());
  return staging.memory();
}

std::shared_ptr<const Buffer<float>> FieldPool::take(const cl::CommandQueue& queue, std::size_t size) {
  std::erase_if(buffers_, [size](const auto& buffer) { return buffer->size() < size; });
  for (const auto& buffer : buffers_) {
    if (buffer.use_count() == 1) return buffer;
  }
  return buffers_.emplace_back(std::make_shared<Buffer<float>>(queue, size));
}

}  // namespace rotorlab
