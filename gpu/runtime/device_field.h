#pragma once

#include <memory>
#include <mutex>

#include "core/simulation/outputs.h"
#include "gpu/runtime/device.h"

namespace rotorlab {

/// A field that stays on its device until someone asks for its values.
class DeviceField final : public Field {
 public:
  DeviceField(std::shared_ptr<Device> device, std::shared_ptr<const Buffer<float>> buffer)
      : device_(std::move(device)), buffer_(std::move(buffer)) {}

  std::span<const float> values() const override;
  float at(std::size_t node) const override;

  const Device& device() const { return *device_; }
  const Buffer<float>& buffer() const { return *buffer_; }

 private:
  std::shared_ptr<Device> device_;
  std::shared_ptr<const Buffer<float>> buffer_;
  mutable std::once_flag copied_;
  mutable std::vector<float> values_;
};

/// Buffers for fields, each used again once no field holds it.
class FieldPool {
 public:
  explicit FieldPool(std::size_t nodeCount) : nodeCount_(nodeCount) {}

  std::shared_ptr<const Buffer<float>> take(const cl::CommandQueue& queue);

 private:
  std::size_t nodeCount_;
  std::vector<std::shared_ptr<const Buffer<float>>> buffers_;
};

}  // namespace rotorlab
