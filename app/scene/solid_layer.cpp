#include <vtkObjectFactory.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLShaderCache.h>
#include <vtkOpenGLState.h>
#include <vtkProp.h>
#include <vtkRenderer.h>
#include <vtk_glew.h>

#include <functional>

#include "app/scene/field_buffer.h"
#include "app/scene/gl_program.h"
#include "app/scene/layer.h"
#include "app/scene/legend.h"
#include "app/scene/solid_mesh.h"

namespace rotorlab {
namespace {

/// VTK's mappers cannot draw from buffers that OpenCL fills, so this prop lets us draw in their place.
class DrawingProp : public vtkProp {
 public:
  static DrawingProp* New() { VTK_STANDARD_NEW_BODY(DrawingProp); }  // NOLINT(readability-identifier-naming)

  int RenderOpaqueGeometry(vtkViewport* /*viewport*/) override {
    draw();
    return 1;
  }

  std::function<void()> draw;
};

void drawCutOutline(Canvas& canvas, const SolidCamera& camera, double scale) {
  const Colour colour = paletteColour(accentColour);
  const std::array<Pixel, 4> corners = camera.cutOutline();
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const std::array<Pixel, 2> side = {corners[i] - camera.frame().low,
                                       corners[(i + 1) % 4] - camera.frame().low};
    canvas.line(side, 0.6 * scale, colour.faded(0.6));
    canvas.disc(side[0], 5 * scale, colour);
  }
}

void drawAxes(Canvas& canvas, const SolidCamera& camera, double scale) {
  const Pixel origin = Pixel(38, 38) * scale;
  for (int axis = 0; axis < 3; ++axis) {
    const Pixel direction = Pixel(camera.rotation()[axis]) * scale;
    canvas.line(std::array{origin, origin + 22.0 * direction}, scale, dimTextColour);
    canvas.text(std::string(1, static_cast<char>('x' + axis)), origin + 31.0 * direction,
                {.size = 13 * scale, .colour = dimTextColour, .align = Canvas::Align::Centre});
  }
}

/// The surface of a solid and its cut, or its outline with the surfaces and lines inside it.
class SolidLayer final : public Layer {
 public:
  SolidLayer(vtkOpenGLRenderWindow& window, vtkRenderer& renderer, Grid grid, bool mayShare)
      : window_(&window),
        renderer_(&renderer),
        grid_(std::move(grid)),
        values_(mayShare),
        triangles_(mayShare),
        segments_(mayShare) {
    glGenBuffers(1, &vertices_);
    glGenBuffers(1, &corners_);
    glGenTextures(1, &colours_);
    prop_->draw = [this] { draw(); };
    renderer.AddViewProp(prop_);
  }

  SolidLayer(const SolidLayer&) = delete;
  SolidLayer& operator=(const SolidLayer&) = delete;
  ~SolidLayer() override {
    renderer_->RemoveViewProp(prop_);
    glDeleteBuffers(1, &vertices_);
    glDeleteBuffers(1, &corners_);
    glDeleteTextures(1, &colours_);
  }

  void show(const Frame& frame, const Shot& shot, Canvas& marks) override {
    const SolidCamera camera(grid_, frame.solid, shot.view, shot.size, shot.scale);
    if (frame.solid != meshed_ || camera.visibleVoxels() != visible_)
      remesh(frame.solid, camera.visibleVoxels());
    if (shot.view.colourMap != shot_.view.colourMap) recolour(shot.view.colourMap);
    values_.upload(frame.field);
    triangles_.upload(frame.interior.triangles);
    segments_.upload(frame.interior.segments);
    shot_ = shot;
    info_ = frame.info;
    projection_ = camera.projection();
    rotation_ = camera.rotation();
    viewport_ = camera.frame().size();
    drawAxes(marks, camera, shot.scale);
    if (shot.view.cutAxis >= 0 && shot.view.showsMarks) drawCutOutline(marks, camera, shot.scale);
  }

  bool isShared() const override {
    return values_.isShared() && (triangles_.size() == 0 || triangles_.isShared()) &&
           (segments_.size() == 0 || segments_.isShared());
  }

 private:
  void remesh(const std::shared_ptr<const Solid>& solid, const VoxelRange& visible) {
    if (!skin_) skin_ = std::make_unique<SolidSkin>(grid_, *solid);
    meshed_ = solid;
    visible_ = visible;
    SolidMesh mesh = skin_->meshOf(*solid, visible);
    cornerCount_ = static_cast<GLsizei>(mesh.corners.size());
    grain_.upload(std::make_shared<HostField>(std::move(mesh.grain)));

    using Vertex = SolidMesh::Vertex;
    surface_.use();
    glBindBuffer(GL_ARRAY_BUFFER, vertices_);
    glBufferData(GL_ARRAY_BUFFER, std::ssize(std::as_bytes(std::span(mesh.vertices))), mesh.vertices.data(),
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, corners_);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(std::as_bytes(std::span(mesh.corners))),
                 mesh.corners.data(), GL_STATIC_DRAW);
    GlProgram::feedFloats(0, 3, sizeof(Vertex), offsetof(Vertex, position));
    GlProgram::feedFloats(1, 3, sizeof(Vertex), offsetof(Vertex, normal));
    GlProgram::feedFloats(2, 1, sizeof(Vertex), offsetof(Vertex, material));
    GlProgram::feedInteger(3, sizeof(Vertex), offsetof(Vertex, valueIndex));
    giveBack();
  }

  void recolour(const std::string& mapName) const {
    const std::vector<Colour> colours = colourMap(mapName);
    glBindTexture(GL_TEXTURE_1D, colours_);
    glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_RGBA8, static_cast<GLsizei>(colours.size()), 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, colours.data());
  }

  /// VTK believes that its last program is still bound.
  void giveBack() const {
    glBindVertexArray(0);
    window_->GetShaderCache()->ReleaseCurrentShader();
  }

  void draw() {
    vtkOpenGLState& state = *window_->GetState();
    const vtkOpenGLState::ScopedglDepthMask depthMask(&state);
    const vtkOpenGLState::ScopedglBlendFuncSeparate blending(&state);
    const vtkOpenGLState::ScopedglEnableDisable culling(&state, GL_CULL_FACE);
    const vtkOpenGLState::ScopedglActiveTexture unit(&state);
    state.vtkglEnable(GL_DEPTH_TEST);
    state.vtkglEnable(GL_BLEND);
    state.vtkglActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_1D, colours_);
    state.vtkglActiveTexture(GL_TEXTURE0);
    state.vtkglEnable(GL_CULL_FACE);
    if (shot_.view.seesThrough) {
      // Light is only ever added, so the order of the triangles does not matter.
      state.vtkglDepthMask(GL_FALSE);
      state.vtkglBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ZERO, GL_ONE);
    }
    drawSurface();
    state.vtkglDisable(GL_CULL_FACE);
    if (shot_.view.seesThrough) drawTriangles();
    state.vtkglDepthMask(GL_FALSE);
    state.vtkglBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    if (shot_.view.showsGrain) drawLines(grain_, 2, textColour.faded(0.7));
    if (shot_.view.seesThrough) drawLines(segments_, 5, paletteColour(accentColour));
    giveBack();
  }

  void drawSurface() const {
    surface_.use();
    glBindTexture(GL_TEXTURE_BUFFER, values_.texture());
    surface_.set("projection", projection_);
    surface_.set("rotation", rotation_);
    surface_.set("colourMap", 1);
    surface_.set("range", glm::dvec2(info_.minimum, info_.maximum));
    surface_.set("contourStep", info_.hasContours ? contourStep(info_) : 0.0);
    surface_.set("scale", shot_.scale);
    surface_.set("isGhost", shot_.view.seesThrough ? 1 : 0);
    glDrawElements(GL_TRIANGLES, cornerCount_, GL_UNSIGNED_INT, nullptr);
  }

  void drawTriangles() const {
    constexpr std::size_t floatsACorner = 6;
    if (triangles_.size() == 0) return;
    front_.use();
    front_.set("projection", projection_);
    front_.set("rotation", rotation_);
    front_.set("colourMap", 1);
    glBindBuffer(GL_ARRAY_BUFFER, triangles_.handle());
    GlProgram::feedFloats(0, 3, floatsACorner * sizeof(float), 0);
    GlProgram::feedFloats(1, 3, floatsACorner * sizeof(float), 3 * sizeof(float));
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(triangles_.size() / floatsACorner));
  }

  /// A segment has six floats, and is drawn with six vertices.
  void drawLines(const FieldBuffer& ends, double width, Colour colour) const {
    if (ends.size() == 0) return;
    lines_.use();
    glBindTexture(GL_TEXTURE_BUFFER, ends.texture());
    lines_.set("projection", projection_);
    lines_.set("viewport", viewport_);
    lines_.set("width", width * shot_.scale);
    lines_.set("colour", glm::dvec4(colour.red, colour.green, colour.blue, colour.alpha) / 255.0);
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(ends.size()));
  }

  vtkOpenGLRenderWindow* window_;
  vtkRenderer* renderer_;
  Grid grid_;
  GlProgram surface_{"surface"};
  GlProgram front_{"front"};
  GlProgram lines_{"lines"};
  FieldBuffer values_;
  FieldBuffer triangles_;
  FieldBuffer segments_;
  FieldBuffer grain_{false};
  GLuint vertices_ = 0;
  GLuint corners_ = 0;
  GLuint colours_ = 0;
  GLsizei cornerCount_ = 0;
  std::unique_ptr<SolidSkin> skin_;
  std::shared_ptr<const Solid> meshed_;
  VoxelRange visible_;
  vtkNew<DrawingProp> prop_;

  Shot shot_;
  FieldInfo info_;
  glm::dmat4 projection_{1};
  glm::dmat3 rotation_{1};
  Pixel viewport_{1};
};

}  // namespace

std::unique_ptr<Layer> makeSolidLayer(vtkOpenGLRenderWindow& window, vtkRenderer& renderer, const Grid& grid,
                                      bool mayShare) {
  return std::make_unique<SolidLayer>(window, renderer, grid, mayShare);
}

}  // namespace rotorlab
