#pragma once

#include "app/render/common/layer.h"
#include "app/render/gl/field_buffer.h"
#include "app/render/gl/gl_program.h"
#include "app/render/solid/solid_mesh.h"

// The parts of a picture of a solid. Each is drawn with the colour map in texture unit 1.
namespace rotorlab {

/// What all the parts need to know about a picture.
struct Stage {
  RenderSettings settings;
  FieldInfo info;
  glm::dmat4 projection{1};
  glm::dmat3 rotation{1};
  Pixel viewport{1};
  HalfSpace kept;
  double radius = 1;  ///< Of the solid.

  /// Sets the uniforms that all the programs have.
  unsigned shade = 0;  ///< The texture of a FieldBuffer with the values that say where to draw dots; or 0.

  void applyTo(const GlProgram& program) const;
};

/// A mesh that is coloured by the field.
class PaintedMesh {
 public:
  enum class Finish : std::uint8_t { Lit, Ghost, Flat };

  PaintedMesh();
  PaintedMesh(const PaintedMesh&) = delete;
  PaintedMesh& operator=(const PaintedMesh&) = delete;
  ~PaintedMesh();

  void upload(const SolidMesh& mesh);
  void draw(const Stage& stage, const FieldBuffer& values, Finish finish) const;
  /// It is then drawn in this colour, whatever the field.
  void paintPlain(Colour colour) { plain_ = colour; }

 private:
  GlProgram program_{"surface"};
  unsigned vertices_ = 0;
  unsigned corners_ = 0;
  int cornerCount_ = 0;
  Colour plain_{.alpha = 0};
};

/// Draws buffers of corners, each with a position and a normal, and of segments, each with two ends.
class Brushes {
 public:
  void glowingFilm(const Stage& stage, const FieldBuffer& corners) const;

  /// Lit from both sides, and more opaque where it is seen edge on. An `end` of -1 is the buffer's.
  void film(const Stage& stage, const FieldBuffer& corners, Colour colour, int first = 0, int end = -1) const;
  void lines(const Stage& stage, const FieldBuffer& ends, double width, Colour colour) const;

 private:
  GlProgram front_{"front"};
  GlProgram film_{"film", "front"};
  GlProgram lines_{"lines"};
};

}  // namespace rotorlab
