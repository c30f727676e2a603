#include "app/render/gl/field_texture.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/render/gl/opengl.h"
#include "core/support/errors.h"

namespace rotorlab {

std::vector<float> testPattern(std::size_t size) {
  constexpr std::size_t period = 8191;
  std::vector<float> pattern(size);
  for (std::size_t i = 0; i < size; ++i) pattern[i] = static_cast<float>(i % period + 1);
  return pattern;
}

FieldTexture::FieldTexture(Grid grid, bool mayShare) : grid_(std::move(grid)), shouldTrySharing_(mayShare) {
  GLint largest = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
  if (std::max(grid_.nx, grid_.ny) > largest) {
    throw RunError(fmt::format("This graphics driver draws fields of at most {0} x {0} nodes.", largest));
  }
  glGenTextures(1, &handle_);
  glBindTexture(GL_TEXTURE_2D, handle_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, grid_.nx, grid_.ny, 0, GL_RED, GL_FLOAT, nullptr);
}

FieldTexture::~FieldTexture() {
  shared_.reset();
  glDeleteTextures(1, &handle_);
}

void FieldTexture::upload(const Field& field) {
  if (shared_ || shouldTrySharing_) glFinish();
  if (std::exchange(shouldTrySharing_, false)) {
    shared_ = SharedImage::tryToShare(field, handle_, grid_);
    if (shared_ && !patternArrives()) shared_.reset();
  }
  if (shared_ && shared_->canTake(field) && shared_->copyFrom(field)) return;
  shared_.reset();
  glBindTexture(GL_TEXTURE_2D, handle_);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, grid_.nx, grid_.ny, GL_RED, GL_FLOAT, field.values().data());
}

bool FieldTexture::patternArrives() {
  const std::vector<float> pattern = testPattern(grid_.nodeCount());
  if (!shared_->write(pattern)) return false;
  std::vector<float> arrived(pattern.size());
  glBindTexture(GL_TEXTURE_2D, handle_);
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, arrived.data());
  glFinish();
  return arrived == pattern;
}

}  // namespace rotorlab
