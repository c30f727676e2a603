#include "app/render/solid/solid_parts.h"

#include "app/render/common/legend.h"
#include "app/render/gl/opengl.h"

namespace rotorlab {
namespace {

glm::dvec4 channelsOf(Colour colour) {
  return glm::dvec4(colour.red, colour.green, colour.blue, colour.alpha) / 255.0;
}

void drawCorners(const GlProgram& program, const Stage& stage, const FieldBuffer& corners, int first,
                 int end) {
  constexpr std::size_t floatsACorner = 6;
  if (corners.size() == 0) return;
  stage.applyTo(program);
  glBindBuffer(GL_ARRAY_BUFFER, corners.handle());
  GlProgram::feedFloats(0, 3, floatsACorner * sizeof(float), 0);
  GlProgram::feedFloats(1, 3, floatsACorner * sizeof(float), 3 * sizeof(float));
  glDrawArrays(GL_TRIANGLES, first,
               (end < 0 ? static_cast<GLsizei>(corners.size() / floatsACorner) : end) - first);
}

}  // namespace

void Stage::applyTo(const GlProgram& program) const {
  program.set("projection", projection);
  program.set("rotation", rotation);
  program.set("viewport", viewport);
  program.set("cut", glm::dvec4(-kept.outwards, kept.offset));
}

PaintedMesh::PaintedMesh() {
  glGenBuffers(1, &vertices_);
  glGenBuffers(1, &corners_);
}

PaintedMesh::~PaintedMesh() {
  glDeleteBuffers(1, &vertices_);
  glDeleteBuffers(1, &corners_);
}

void PaintedMesh::upload(const SolidMesh& mesh) {
  using Vertex = SolidMesh::Vertex;
  cornerCount_ = static_cast<GLsizei>(mesh.corners.size());
  program_.use();
  glBindBuffer(GL_ARRAY_BUFFER, vertices_);
  glBufferData(GL_ARRAY_BUFFER, std::ssize(std::as_bytes(std::span(mesh.vertices))), mesh.vertices.data(),
               GL_STATIC_DRAW);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, corners_);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(std::as_bytes(std::span(mesh.corners))),
               mesh.corners.data(), GL_STATIC_DRAW);
  GlProgram::feedFloats(0, 3, sizeof(Vertex), offsetof(Vertex, position));
  GlProgram::feedFloats(1, 3, sizeof(Vertex), offsetof(Vertex, normal));
  GlProgram::feedFloats(2, 2, sizeof(Vertex), offsetof(Vertex, material));
  GlProgram::feedInteger(3, sizeof(Vertex), offsetof(Vertex, valueIndex));
  GlProgram::feedInteger(4, sizeof(Vertex), offsetof(Vertex, otherIndex));
  GlProgram::feedFloats(5, 1, sizeof(Vertex), offsetof(Vertex, share));
}

void PaintedMesh::draw(const Stage& stage, const FieldBuffer& values, Finish finish) const {
  if (cornerCount_ == 0) return;
  const FieldInfo& info = stage.info;
  const glm::dvec2 range(info.minimum, info.maximum);
  program_.use();
  glBindTexture(GL_TEXTURE_BUFFER, values.texture());
  stage.applyTo(program_);
  glActiveTexture(GL_TEXTURE2);
  glBindTexture(GL_TEXTURE_BUFFER, stage.shade != 0 ? stage.shade : values.texture());
  glActiveTexture(GL_TEXTURE0);
  program_.set("shades", 2);
  program_.set("hasShade", stage.shade != 0 ? 1 : 0);
  program_.set("plain", channelsOf(plain_));
  program_.set("radius", stage.radius);
  program_.set("colourMap", 1);
  program_.set("range", info.isLogarithmic ? glm::log(range) : range);
  program_.set("leastForLog", info.isLogarithmic ? info.minimum / 2 : 0.0);
  program_.set("contourStep", contourStep(info));
  program_.set("scale", stage.settings.scale);
  program_.set("hasCategories", info.categories.empty() ? 0 : 1);
  program_.set("isGhost", finish == Finish::Ghost ? 1 : 0);
  program_.set("isLit", finish == Finish::Lit ? 1 : 0);
  glDrawElements(GL_TRIANGLES, cornerCount_, GL_UNSIGNED_INT, nullptr);
}

void Brushes::glowingFilm(const Stage& stage, const FieldBuffer& corners) const {
  front_.use();
  front_.set("colourMap", 1);
  drawCorners(front_, stage, corners, 0, -1);
}

void Brushes::film(const Stage& stage, const FieldBuffer& corners, Colour colour, int first, int end) const {
  film_.use();
  film_.set("paint", channelsOf(colour));
  drawCorners(film_, stage, corners, first, end);
}

// A segment has six floats, and is drawn with six vertices.
void Brushes::lines(const Stage& stage, const FieldBuffer& ends, double width, Colour colour) const {
  if (ends.size() == 0) return;
  lines_.use();
  glBindTexture(GL_TEXTURE_BUFFER, ends.texture());
  stage.applyTo(lines_);
  lines_.set("width", width * stage.settings.scale);
  lines_.set("colour", channelsOf(colour));
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(ends.size()));
}

}  // namespace rotorlab
