#pragma once

#include <glm/mat4x4.hpp>
#include <string>

namespace rotorlab {

/// shaders/NAME.vert and shaders/NAME.frag, linked, with a vertex array of their own.
class GlProgram {
 public:
  /// It may borrow another's vertex shader. Throws RunError with the compiler's log.
  explicit GlProgram(const std::string& name, const std::string& vertexName = {});
  GlProgram(const GlProgram&) = delete;
  GlProgram& operator=(const GlProgram&) = delete;
  ~GlProgram();

  /// Binds the program and its vertex array. The other calls need that.
  void use() const;

  void set(const char* name, int value) const;
  void set(const char* name, double value) const;
  void set(const char* name, glm::dvec2 value) const;
  void set(const char* name, glm::dvec4 value) const;
  void set(const char* name, const glm::dmat3& value) const;
  void set(const char* name, const glm::dmat4& value) const;

  /// From the buffer that is bound as GL_ARRAY_BUFFER.
  static void feedFloats(unsigned location, int count, std::size_t stride, std::size_t offset);
  static void feedInteger(unsigned location, std::size_t stride, std::size_t offset);

 private:
  unsigned program_ = 0;
  unsigned vertexArray_ = 0;
};

}  // namespace rotorlab
