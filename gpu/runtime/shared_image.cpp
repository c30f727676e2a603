#include "gpu/runtime/shared_image.h"

#include "gpu/runtime/device_field.h"

namespace rotorlab {
namespace {

constexpr cl_GLenum glTexture2d = 0x0DE1;

/// An image has a size in three dimensions; a buffer has none.
class SharedObject final : public SharedImage {
 public:
  SharedObject(const Device& device, cl::Memory object, std::optional<std::array<std::size_t, 3>> size)
      : context_(device.context()), queue_(device.displayQueue()), object_(std::move(object)), size_(size) {}

  bool canTake(const Field& field) const override {
    const auto* onDevice = dynamic_cast<const DeviceField*>(&field);
    return onDevice != nullptr && onDevice->device().context()() == context_();
  }

  bool copyFrom(const Field& field) override {
    const cl::Buffer& source = dynamic_cast<const DeviceField&>(field).buffer().memory();
    if (field.size() == 0) return true;
    return whileAcquired([&] {
      return size_
                 ? queue_.enqueueCopyBufferToImage(source, cl::ImageGL(object_(), true), 0, {0, 0, 0}, *size_)
                 : queue_.enqueueCopyBuffer(source, cl::Buffer(object_(), true), 0, 0,
                                            field.size() * sizeof(float));
    });
  }

  bool write(std::span<const float> values) override {
    return whileAcquired([&] {
      return size_ ? queue_.enqueueWriteImage(cl::ImageGL(object_(), true), CL_TRUE, {0, 0, 0}, *size_, 0, 0,
                                              values.data())
                   : queue_.enqueueWriteBuffer(cl::Buffer(object_(), true), CL_TRUE, 0, values.size_bytes(),
                                               values.data());
    });
  }

 private:
  template <typename Work>
  bool whileAcquired(Work work) {
    const std::vector<cl::Memory> objects = {object_};
    if (queue_.enqueueAcquireGLObjects(&objects) != CL_SUCCESS) return false;
    const bool worked = work() == CL_SUCCESS;
    const bool released = queue_.enqueueReleaseGLObjects(&objects) == CL_SUCCESS;
    return queue_.finish() == CL_SUCCESS && worked && released;
  }

  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Memory object_;
  std::optional<std::array<std::size_t, 3>> size_;
};

const Device* sharingDeviceOf(const Field& field) {
  const auto* onDevice = dynamic_cast<const DeviceField*>(&field);
  return onDevice != nullptr && onDevice->device().wasOpenedWithGl() ? &onDevice->device() : nullptr;
}

}  // namespace

std::unique_ptr<SharedImage> SharedImage::tryToShare(const Field& field, unsigned texture, const Grid& grid) {
  const Device* device = sharingDeviceOf(field);
  if (device == nullptr) return nullptr;
  cl_int status = CL_SUCCESS;
  const cl::ImageGL image(device->context(), CL_MEM_WRITE_ONLY, glTexture2d, 0, texture, &status);
  if (status != CL_SUCCESS) return nullptr;
  return std::make_unique<SharedObject>(
      *device, image,
      std::array<std::size_t, 3>{static_cast<std::size_t>(grid.nx), static_cast<std::size_t>(grid.ny), 1});
}

std::unique_ptr<SharedImage> SharedImage::tryToShareBuffer(const Field& field, unsigned buffer) {
  const Device* device = sharingDeviceOf(field);
  if (device == nullptr) return nullptr;
  cl_int status = CL_SUCCESS;
  const cl::BufferGL shared(device->context(), CL_MEM_WRITE_ONLY, buffer, &status);
  if (status != CL_SUCCESS) return nullptr;
  return std::make_unique<SharedObject>(*device, shared, std::nullopt);
}

}  // namespace rotorlab
