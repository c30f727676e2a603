#pragma once

#include <memory>

#include "gpu/runtime/shared_image.h"

namespace rotorlab {

/// A test pattern. A driver may accept every call and still deliver nothing, so sharing is first tried with
/// it.
std::vector<float> testPattern(std::size_t size);

/// A field as a GL_R32F texture. OpenCL writes it directly if the drivers allow that, and
/// otherwise the values come through host memory.
class FieldTexture {
 public:
  /// Throws RunError if the grid is too large for a texture.
  FieldTexture(Grid grid, bool mayShare);
  FieldTexture(const FieldTexture&) = delete;
  FieldTexture& operator=(const FieldTexture&) = delete;
  ~FieldTexture();

  void upload(const Field& field);

  unsigned handle() const { return handle_; }
  bool isShared() const { return shared_ != nullptr; }

 private:
  bool patternArrives();

  Grid grid_;
  unsigned handle_ = 0;
  bool shouldTrySharing_;
  std::unique_ptr<SharedImage> shared_;
};

}  // namespace rotorlab
