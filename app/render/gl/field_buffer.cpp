#include "app/render/gl/field_buffer.h"

#include <algorithm>

#include "app/render/gl/field_texture.h"
#include "app/render/gl/opengl.h"

namespace rotorlab {
namespace {

GLsizeiptr bytesOf(std::size_t floats) {
  return static_cast<GLsizeiptr>(floats * sizeof(float));
}

}  // namespace

FieldBuffer::FieldBuffer(bool mayShare) : mayShare_(mayShare) {
  glGenBuffers(1, &handle_);
  glGenTextures(1, &texture_);
}

FieldBuffer::~FieldBuffer() {
  shared_.reset();
  glDeleteTextures(1, &texture_);
  glDeleteBuffers(1, &handle_);
}

void FieldBuffer::upload(const std::shared_ptr<const Field>& field) {
  size_ = field ? field->size() : 0;
  if (size_ == 0 || uploaded_.lock() == field) return;
  uploaded_ = field;
  glBindBuffer(GL_TEXTURE_BUFFER, handle_);
  if (size_ > room_) grow(*field);
  if (shared_) glFinish();
  if (shared_ && shared_->canTake(*field) && shared_->copyFrom(*field)) return;
  shared_.reset();
  glBufferSubData(GL_TEXTURE_BUFFER, 0, bytesOf(size_), field->values().data());
}

void FieldBuffer::grow(const Field& field) {
  constexpr std::size_t longestPattern = 4096;
  shared_.reset();
  room_ = std::max(size_, 2 * room_);
  glBufferData(GL_TEXTURE_BUFFER, bytesOf(room_), nullptr, GL_DYNAMIC_DRAW);
  glBindTexture(GL_TEXTURE_BUFFER, texture_);
  glTexBuffer(GL_TEXTURE_BUFFER, GL_R32F, handle_);
  if (!mayShare_) return;
  glFinish();
  shared_ = SharedImage::tryToShareBuffer(field, handle_);
  const std::vector<float> pattern = testPattern(std::min(room_, longestPattern));
  std::vector<float> arrived(pattern.size());
  if (shared_ && shared_->write(pattern))
    glGetBufferSubData(GL_TEXTURE_BUFFER, 0, bytesOf(arrived.size()), arrived.data());
  if (arrived != pattern) shared_.reset();
}

}  // namespace rotorlab
