#pragma once

#include <memory>

#include "core/simulation/outputs.h"

namespace rotorlab {

/// OpenCL's view of a GL_R32F texture, or of a GL buffer of floats. Use it on the thread whose GL context is
/// current, after glFinish(), and destroy it before the texture is deleted or resized.
class SharedImage {
 public:
  /// Null unless the field is on a device that can share the texture, which has the grid's size.
  static std::unique_ptr<SharedImage> tryToShare(const Field& field, unsigned texture, const Grid& grid);

  static std::unique_ptr<SharedImage> tryToShareBuffer(const Field& field, unsigned buffer);

  virtual ~SharedImage() = default;

  /// Whether the field is on the device that shares the texture.
  virtual bool canTake(const Field& field) const = 0;

  /// These return once the texture is ready to draw, and false if the driver failed.
  virtual bool copyFrom(const Field& field) = 0;
  virtual bool write(std::span<const float> values) = 0;
};

}  // namespace rotorlab
