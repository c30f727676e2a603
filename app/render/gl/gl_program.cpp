#include "app/render/gl/gl_program.h"

#include <array>
#include <bit>
#include <glm/gtc/type_ptr.hpp>

#include "app/render/gl/opengl.h"
#include "core/support/errors.h"
#include "core/support/resources.h"

namespace rotorlab {

GlProgram::GlProgram(const std::string& name, const std::string& vertexName) : program_(glCreateProgram()) {
  std::array<char, 2000> log{};
  std::string said;
  for (const auto& [kind, file] :
       {std::pair<GLenum, std::string>{GL_VERTEX_SHADER, (vertexName.empty() ? name : vertexName) + ".vert"},
        {GL_FRAGMENT_SHADER, name + ".frag"}}) {
    const std::string source = resource("shaders/" + file);
    const char* text = source.c_str();
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    said += log.data();
    glAttachShader(program_, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program_);
  GLint linked = GL_FALSE;
  glGetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    glGetProgramInfoLog(program_, log.size(), nullptr, log.data());
    glDeleteProgram(program_);
    throw RunError("The graphics driver refused the shader '" + name + "'. It said:\n" + said + log.data());
  }
  glGenVertexArrays(1, &vertexArray_);
}

GlProgram::~GlProgram() {
  glDeleteVertexArrays(1, &vertexArray_);
  glDeleteProgram(program_);
}

void GlProgram::use() const {
  glUseProgram(program_);
  glBindVertexArray(vertexArray_);
}

void GlProgram::set(const char* name, int value) const {
  glUniform1i(glGetUniformLocation(program_, name), value);
}

void GlProgram::set(const char* name, double value) const {
  glUniform1f(glGetUniformLocation(program_, name), static_cast<float>(value));
}

void GlProgram::set(const char* name, glm::dvec2 value) const {
  glUniform2fv(glGetUniformLocation(program_, name), 1, glm::value_ptr(glm::vec2(value)));
}

void GlProgram::set(const char* name, glm::dvec4 value) const {
  glUniform4fv(glGetUniformLocation(program_, name), 1, glm::value_ptr(glm::vec4(value)));
}

void GlProgram::set(const char* name, const glm::dmat3& value) const {
  glUniformMatrix3fv(glGetUniformLocation(program_, name), 1, GL_FALSE, glm::value_ptr(glm::mat3(value)));
}

void GlProgram::set(const char* name, const glm::dmat4& value) const {
  glUniformMatrix4fv(glGetUniformLocation(program_, name), 1, GL_FALSE, glm::value_ptr(glm::mat4(value)));
}

void GlProgram::feedFloats(unsigned location, int count, std::size_t stride, std::size_t offset) {
  glEnableVertexAttribArray(location);
  glVertexAttribPointer(location, count, GL_FLOAT, GL_FALSE, static_cast<GLsizei>(stride),
                        std::bit_cast<const void*>(offset));
}

void GlProgram::feedInteger(unsigned location, std::size_t stride, std::size_t offset) {
  glEnableVertexAttribArray(location);
  glVertexAttribIPointer(location, 1, GL_INT, static_cast<GLsizei>(stride),
                         std::bit_cast<const void*>(offset));
}

}  // namespace rotorlab
