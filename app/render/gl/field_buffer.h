#pragma once

#include <memory>

#include "gpu/runtime/shared_image.h"

namespace rotorlab {

/// A field as an OpenGL buffer, which shaders can take as vertices or read as a texture. OpenCL writes
/// it directly if the drivers allow that, and otherwise the values come through host memory.
class FieldBuffer {
 public:
  explicit FieldBuffer(bool mayShare);
  FieldBuffer(const FieldBuffer&) = delete;
  FieldBuffer& operator=(const FieldBuffer&) = delete;
  ~FieldBuffer();

  /// Null empties it. The same field is not sent twice.
  void upload(const std::shared_ptr<const Field>& field);

  unsigned handle() const { return handle_; }
  unsigned texture() const { return texture_; }
  std::size_t size() const { return size_; }
  bool isShared() const { return shared_ != nullptr; }

 private:
  void grow(const Field& field);

  unsigned handle_ = 0;
  unsigned texture_ = 0;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
  bool mayShare_;
  std::weak_ptr<const Field> uploaded_;
  std::unique_ptr<SharedImage> shared_;
};

}  // namespace rotorlab
