#include "app/render/solid/solid_layer.h"

#include <vtkOpenGLState.h>

#include <utility>

#include "app/render/common/legend.h"
#include "app/render/gl/custom_drawing.h"
#include "app/render/gl/opengl.h"
#include "app/render/solid/mesh_camera.h"
#include "app/render/solid/mesh_skin.h"
#include "app/render/solid/scenery_drawing.h"
#include "core/geometry/vectors.h"

namespace rotorlab {
namespace {

void drawPlanes(Canvas& canvas, const SolidCamera& camera, const RenderSettings& settings) {
  const double scale = settings.scale;
  const bool areSlices = settings.view.look == View::Look::Inside;
  const Colour colour = paletteColour(accentColour);
  const Pixel origin = camera.frame().low;
  for (const Plane plane : camera.planes()) {
    const std::array<Pixel, 4> corners = camera.outlineOf(plane);
    for (std::size_t i = 0; !areSlices && i < corners.size(); ++i)
      canvas.line(std::array{corners[i] - origin, corners[(i + 1) % 4] - origin}, 0.6 * scale,
                  colour.faded(0.6));
    for (const Pixel handle : camera.handlesOf(plane)) {
      canvas.disc(handle - origin, 6.5 * scale, inkColour);
      canvas.disc(handle - origin, 5 * scale, colour);
    }
  }
}

/// The edges of the box and of its slices, as segments.
std::shared_ptr<const Field> edgesOf(const Grid& grid, const std::vector<Plane>& slices) {
  std::vector<float> ends;
  const auto addBox = [&](glm::vec3 low, glm::vec3 high) {
    for (int corner = 0; corner < 8; ++corner) {
      for (const int bit : {1, 2, 4}) {
        const glm::vec3 from = glm::mix(low, high, glm::bvec3(cubeCorner(corner)));
        const glm::vec3 to = glm::mix(low, high, glm::bvec3(cubeCorner(corner | bit)));
        if (from != to) ends.insert(ends.end(), {from.x, from.y, from.z, to.x, to.y, to.z});
      }
    }
  };
  const glm::vec3 far(vectorOf(grid.extent()));
  addBox(glm::vec3(0), far);
  for (const Plane slice : slices) {
    glm::vec3 low(0);
    glm::vec3 high = far;
    low[slice.axis] = high[slice.axis] = static_cast<float>(slice.layer * grid.spacing);
    addBox(low, high);
    for (const Plane other : slices) {
      if (other.axis <= slice.axis) continue;
      glm::vec3 from = low;
      glm::vec3 to = high;
      from[other.axis] = to[other.axis] = static_cast<float>(other.layer * grid.spacing);
      ends.insert(ends.end(), {from.x, from.y, from.z, to.x, to.y, to.z});
    }
  }
  return std::make_shared<HostField>(std::move(ends));
}

void drawAxes(Canvas& canvas, const SolidCamera& camera, double scale) {
  constexpr Colour axisColour = Colour::fromHex(0x8791a1);
  const Pixel origin = Pixel(38, 38) * scale;
  for (int axis = 0; axis < 3; ++axis) {
    const Pixel direction = Pixel(camera.rotation()[axis]) * scale;
    canvas.line(std::array{origin, origin + 22.0 * direction}, scale, axisColour);
    canvas.text(std::string(1, static_cast<char>('x' + axis)), origin + 31.0 * direction,
                {.size = 13 * scale, .colour = axisColour, .align = Canvas::Align::Centre});
  }
}

/// The surface of a solid and its cut, or what is inside it.
class SolidLayer final : public Layer {
 public:
  SolidLayer(vtkOpenGLRenderWindow& window, vtkRenderer& renderer, Grid grid, bool mayShare)
      : grid_(std::move(grid)),
        values_(mayShare),
        triangles_(mayShare),
        segments_(mayShare),
        drawing_(window, renderer, [this](vtkOpenGLState& state) { draw(state); }) {}

  void show(const Frame& frame, const RenderSettings& settings, Canvas& marks) override {
    const SolidCamera camera(grid_, frame.solid, settings.view, settings.size, settings.scale);
    const bool isInside = settings.view.look == View::Look::Inside;
    if (!isInside || frame.solid->hasOwnOutline) meshSurface(frame.solid, camera.kept());
    scenery_.take(grid_, frame);
    if (isInside) meshInside(frame.solid, camera.planes());
    drawing_.giveBack();
    if (settings.view.colourMap != stage_.settings.view.colourMap ||
        frame.info.categories != stage_.info.categories)
      drawing_.setColours(colours_ = coloursOfField(settings.view.colourMap, frame.info));
    values_.upload(frame.field);
    triangles_.upload(isInside ? frame.isosurfaces.corners : frame.interior.triangles);
    segments_.upload(frame.interior.segments);
    levels_ = frame.levels;
    levelEnds_ = frame.isosurfaces.ends;
    stage_ = {
        settings,      frame.info,         camera.projection(), camera.rotation(), camera.frame().size(),
        camera.kept(), frame.solid->radius};
    if (const Aid* shading = frame.shading()) {
      shade_.upload(shading->shade);
      stage_.shade = shade_.texture();
    }
    if (settings.view.showsScale && !settings.view.isCompact) drawAxes(marks, camera, settings.scale);
    if (settings.view.showsMarks && settings.showsHandles) drawPlanes(marks, camera, settings);
    if (settings.view.showsLabels && frame.solid->scenery && !isInside) {
      const MeshCamera onMesh(grid_, frame.solid, settings.view, settings.size, settings.scale);
      drawSceneryLabels(marks, frame.solid->mesh ? onMesh : camera, *frame.solid->scenery, settings);
    }
  }

  void drawScale(Canvas& legend, const Frame& frame, const RenderSettings& settings) const override {
    const SolidCamera camera(grid_, frame.solid, settings.view, settings.size, settings.scale);
    drawScaleBar(legend, camera.frame(), settings.scale, camera.pixelsPerUnit(), grid_.unit);
  }

  bool isShared() const override {
    return values_.isShared() && (triangles_.size() == 0 || triangles_.isShared()) &&
           (segments_.size() == 0 || segments_.isShared());
  }

 private:
  void meshSurface(const std::shared_ptr<const Solid>& solid, const HalfSpace& kept) {
    if (solid == meshed_ && kept == kept_) return;
    if (!skin_ && !solid->mesh) skin_ = std::make_unique<SolidSkin>(grid_, *solid);
    if (std::exchange(meshed_, solid) != solid) {
      SolidMesh mesh = solid->mesh ? skinOfMesh(grid_, *solid) : skin_->meshOf(*solid);
      isTwoSided_ = mesh.isTwoSided;
      surface_.upload(mesh);
      fibres_.upload(std::make_shared<HostField>(std::move(mesh.fibres)));
    }
    kept_ = kept;
    SolidMesh face;
    if (kept.cuts())
      face = solid->mesh ? cutThroughMesh(grid_, *solid, kept) : skin_->faceOfCut(*solid, kept);
    cutFace_.upload(face);
    fibresOfCut_.upload(std::make_shared<HostField>(std::move(face.fibres)));
  }

  void meshInside(const std::shared_ptr<const Solid>& solid, const std::vector<Plane>& planes) {
    if (solid == sliced_ && planes == planes_) return;
    if (solid != sliced_) {
      walls_.upload(std::make_shared<HostField>(solid->walls));
      translucentWalls_.upload(std::make_shared<HostField>(solid->translucentWalls));
    }
    sliced_ = solid;
    planes_ = planes;
    slices_.upload((solid->mesh ? slicesOfMesh : slicesOf)(grid_, *solid, planes));
    edges_.upload(edgesOf(grid_, planes));
  }

  void draw(vtkOpenGLState& state) const {
    state.vtkglEnable(GL_DEPTH_TEST);
    if (stage_.settings.view.look == View::Look::Inside) {
      drawInside(state);
    } else {
      drawOutside(state);
    }
  }

  /// Light is only ever added, so the order of the triangles does not matter.
  static void beginGlowing(vtkOpenGLState& state) {
    state.vtkglDepthMask(GL_FALSE);
    state.vtkglBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ZERO, GL_ONE);
  }

  static void beginCovering(vtkOpenGLState& state) {
    state.vtkglDepthMask(GL_FALSE);
    state.vtkglBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  }

  void drawOutside(vtkOpenGLState& state) const {
    const bool seesThrough = stage_.settings.view.look == View::Look::Through;
    const PaintedMesh::Finish finish = seesThrough ? PaintedMesh::Finish::Ghost : PaintedMesh::Finish::Lit;
    const Colour stroke = paletteColour(neutralColour).faded(0.7);
    state.SetEnumState(GL_CULL_FACE, !isTwoSided_);
    if (seesThrough) beginGlowing(state);
    // Some drivers clip whether or not that is enabled, so what lies in the cut is drawn without one.
    Stage uncut = stage_;
    uncut.kept = {};
    cutFace_.draw(uncut, values_, finish);
    glEnable(GL_CLIP_DISTANCE0);
    surface_.draw(stage_, values_, finish);
    state.SetEnumState(GL_CULL_FACE, seesThrough);
    scenery_.drawTubes(stage_, values_, finish);
    state.vtkglDisable(GL_CULL_FACE);
    if (seesThrough) brushes_.glowingFilm(stage_, triangles_);
    beginCovering(state);
    scenery_.drawWires(stage_);
    if (stage_.settings.view.showsFibres) brushes_.lines(stage_, fibres_, 2, stroke);
    if (seesThrough) brushes_.lines(stage_, segments_, 5, paletteColour(accentColour));
    glDisable(GL_CLIP_DISTANCE0);
    if (stage_.settings.view.showsFibres) brushes_.lines(uncut, fibresOfCut_, 2, stroke);
  }

  void drawInside(vtkOpenGLState& state) const {
    constexpr Colour membrane = Colour::fromHex(0x9fc4d6);
    state.vtkglDisable(GL_CULL_FACE);
    glEnable(GL_POLYGON_OFFSET_FILL);  // So that the edges win where they lie in a slice.
    glPolygonOffset(2, 2);
    slices_.draw(stage_, values_, PaintedMesh::Finish::Flat);
    glDisable(GL_POLYGON_OFFSET_FILL);
    brushes_.film(stage_, walls_, membrane);
    state.vtkglEnable(GL_CULL_FACE);
    beginGlowing(state);
    if (sliced_->hasOwnOutline) surface_.draw(stage_, values_, PaintedMesh::Finish::Ghost);

    // Translucent surfaces must be drawn from far to near: the backs from the outermost in, and then the
    // fronts from the innermost out.
    beginCovering(state);
    state.vtkglCullFace(GL_FRONT);
    for (std::size_t level = 0; level < levelEnds_.size(); ++level) drawLevel(level);
    state.vtkglCullFace(GL_BACK);
    for (std::size_t level = levelEnds_.size(); level-- > 0;) drawLevel(level);
    state.vtkglDisable(GL_CULL_FACE);
    brushes_.film(stage_, translucentWalls_, membrane.faded(0.14));
    brushes_.lines(stage_, edges_, 2, Colour::fromHex(0x7b8596).faded(0.8));
  }

  void drawLevel(std::size_t level) const {
    const Colour colour = colours_[static_cast<std::size_t>(std::lround(levels_[level] * 255))];
    brushes_.film(stage_, triangles_, colour.faded(0.3 + 0.25 * levels_[level]),
                  level == 0 ? 0 : levelEnds_[level - 1], levelEnds_[level]);
  }

  Grid grid_;
  PaintedMesh surface_;
  PaintedMesh cutFace_;
  PaintedMesh slices_;
  SceneryDrawing scenery_;
  Brushes brushes_;
  FieldBuffer values_;
  FieldBuffer triangles_;
  FieldBuffer segments_;
  FieldBuffer shade_{false};
  FieldBuffer fibres_{false};
  FieldBuffer fibresOfCut_{false};
  FieldBuffer walls_{false};
  FieldBuffer translucentWalls_{false};
  FieldBuffer edges_{false};

  std::vector<Colour> colours_;
  std::unique_ptr<SolidSkin> skin_;
  std::shared_ptr<const Solid> meshed_;
  std::shared_ptr<const Solid> sliced_;
  HalfSpace kept_;
  bool isTwoSided_ = false;
  std::vector<Plane> planes_;
  std::vector<double> levels_;
  std::vector<int> levelEnds_;
  Stage stage_;
  CustomDrawing drawing_;
};

}  // namespace

std::unique_ptr<Layer> makeSolidLayer(vtkOpenGLRenderWindow& window, vtkRenderer& renderer, const Grid& grid,
                                      bool mayShare) {
  return std::make_unique<SolidLayer>(window, renderer, grid, mayShare);
}

}  // namespace rotorlab
