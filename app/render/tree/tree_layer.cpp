#include "app/render/tree/tree_layer.h"

#include <vtkOpenGLState.h>

#include "app/render/gl/custom_drawing.h"
#include "app/render/gl/field_buffer.h"
#include "app/render/gl/gl_program.h"
#include "app/render/gl/opengl.h"
#include "app/render/tree/tree_labels.h"

namespace rotorlab {
namespace {

/// Draws a tree as a pedigree or as nested boxes, from the shapes that the layout kernels make.
class TreeLayer final : public Layer {
 public:
  TreeLayer(vtkOpenGLRenderWindow& window, vtkRenderer& renderer, bool mayShare)
      : shapes_(mayShare), drawing_(window, renderer, [this](vtkOpenGLState& state) { draw(state); }) {}

  void show(const Frame& frame, const RenderSettings& settings, Canvas& marks) override {
    const TreeCamera camera(frame.tree, settings.view, settings.size, settings.scale);
    if (!frame.device) {
      marks.text("Drawing membranes needs an OpenCL device.", camera.frame().size() / 2.0,
                 {.size = 14 * settings.scale, .align = Canvas::Align::Centre});
      return;
    }
    const TreePlacement placement = camera.placement(settings.phase);
    if (frame.tree != laidOut_ || placement != placement_) {
      if (!layout_) layout_ = std::make_unique<TreeLayout>(frame.device);
      shapes_.upload(camera.showsPedigree() ? layout_->pedigreeOf(*frame.tree, *frame.field, placement)
                                            : layout_->boxesOf(*frame.tree, *frame.field, placement));
      laidOut_ = frame.tree;
      placement_ = placement;
    }
    hasCategories_ = !frame.info.categories.empty();
    range_ = {frame.info.minimum, frame.info.maximum};
    if (const std::string wanted = hasCategories_ ? "categories" : settings.view.colourMap;
        wanted != colours_) {
      drawing_.setColours(hasCategories_ ? categoryColours() : colourMap(wanted));
      colours_ = wanted;
    }
    if (settings.view.showsMarks && placement.phase == 1)
      drawTreeLabels(marks, camera, *frame.tree, settings.scale);
  }

  void drawScale(Canvas& legend, const Frame& frame, const RenderSettings& settings) const override {
    const TreeCamera camera(frame.tree, settings.view, settings.size, settings.scale);
    if (camera.showsPedigree()) drawStepAxis(legend, camera, *frame.tree->pedigree, settings.scale);
  }

  bool isShared() const override { return shapes_.isShared(); }

 private:
  void draw(vtkOpenGLState& state) const {
    if (shapes_.size() == 0) return;
    state.vtkglDisable(GL_DEPTH_TEST);
    state.vtkglDisable(GL_CULL_FACE);
    state.vtkglBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    program_.use();
    glBindTexture(GL_TEXTURE_BUFFER, shapes_.texture());
    program_.set("colourMap", 1);
    program_.set("viewport", glm::dvec2(placement_.width, placement_.height));
    program_.set("range", range_);
    program_.set("categoryColours", hasCategories_ ? static_cast<int>(categoryColours().size()) : 0);
    program_.set(
        "background",
        glm::dvec4(theme().background.red, theme().background.green, theme().background.blue, 255) / 255.0);
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(shapes_.size() / TreeLayout::floatsAShape * 6));
  }

  GlProgram program_{"shapes"};
  std::unique_ptr<TreeLayout> layout_;
  FieldBuffer shapes_;
  std::shared_ptr<const Tree> laidOut_;
  TreePlacement placement_;
  glm::dvec2 range_{0, 1};
  bool hasCategories_ = false;
  std::string colours_;
  CustomDrawing drawing_;
};

}  // namespace

std::unique_ptr<Layer> makeTreeLayer(vtkOpenGLRenderWindow& window, vtkRenderer& renderer, bool mayShare) {
  return std::make_unique<TreeLayer>(window, renderer, mayShare);
}

}  // namespace rotorlab
