#include "gpu/runtime/shared_image.h"

#include "gpu/runtime/device_field.h"

namespace rotorlab {
namespace {

constexpr cl_GLenum glTexture2d = 0x0DE1;

class SharedTexture final : public SharedImage {
 public:
  SharedTexture(const Device& device, cl::ImageGL image, const Grid& grid)
      : context_(device.context()),
        queue_(device.displayQueue()),
        image_(std::move(image)),
        size_{static_cast<std::size_t>(grid.nx), static_cast<std::size_t>(grid.ny), 1} {}

  bool canTake(const Field& field) const override {
    const auto* onDevice = dynamic_cast<const DeviceField*>(&field);
    return onDevice != nullptr && onDevice->device().context()() == context_();
  }

  bool copyFrom(const Field& field) override {
    const cl::Buffer& source = dynamic_cast<const DeviceField&>(field).buffer().memory();
    return whileAcquired(
        [&] { return queue_.enqueueCopyBufferToImage(source, image_, 0, {0, 0, 0}, size_); });
  }

  bool write(std::span<const float> values) override {
    return whileAcquired(
        [&] { return queue_.enqueueWriteImage(image_, CL_TRUE, {0, 0, 0}, size_, 0, 0, values.data()); });
  }

 private:
  template <typename Work>
  bool whileAcquired(Work work) {
    const std::vector<cl::Memory> objects = {image_};
    if (queue_.enqueueAcquireGLObjects(&objects) != CL_SUCCESS) return false;
    const bool worked = work() == CL_SUCCESS;
    const bool released = queue_.enqueueReleaseGLObjects(&objects) == CL_SUCCESS;
    return queue_.finish() == CL_SUCCESS && worked && released;
  }

  cl::Context context_;
  cl::CommandQueue queue_;
  cl::ImageGL image_;
  std::array<std::size_t, 3> size_;
};

}  // namespace

std::unique_ptr<SharedImage> SharedImage::tryToShare(const Field& field, unsigned texture, const Grid& grid) {
  const auto* onDevice = dynamic_cast<const DeviceField*>(&field);
  if (onDevice == nullptr || !onDevice->device().wasOpenedWithGl()) return nullptr;
  cl_int status = CL_SUCCESS;
  cl::ImageGL image(onDevice->device().context(), CL_MEM_WRITE_ONLY, glTexture2d, 0, texture, &status);
  if (status != CL_SUCCESS) return nullptr;
  return std::make_unique<SharedTexture>(onDevice->device(), std::move(image), grid);
}

}  // namespace rotorlab
