#include "app/render/gl/custom_drawing.h"

#include <vtkObjectFactory.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLShaderCache.h>
#include <vtkOpenGLState.h>
#include <vtkProp.h>
#include <vtkRenderer.h>
#include "app/render/gl/opengl.h"

namespace rotorlab {
namespace {

class DrawingProp : public vtkProp {
 public:
  static DrawingProp* New() { VTK_STANDARD_NEW_BODY(DrawingProp); }  // NOLINT(readability-identifier-naming)

  int RenderOpaqueGeometry(vtkViewport* /*viewport*/) override {
    draw();
    return 1;
  }

  std::function<void()> draw;
};

}  // namespace

struct CustomDrawing::Parts {
  vtkOpenGLRenderWindow* window;
  vtkRenderer* renderer;
  vtkSmartPointer<vtkProp> prop;
  GLuint colours = 0;
};

CustomDrawing::CustomDrawing(vtkOpenGLRenderWindow& window, vtkRenderer& renderer,
                             std::function<void(vtkOpenGLState&)> draw) {
  const auto prop = vtkSmartPointer<DrawingProp>::New();
  parts_ = std::make_unique<Parts>(Parts{&window, &renderer, prop});
  glGenTextures(1, &parts_->colours);
  prop->draw = [this, draw = std::move(draw)] {
    vtkOpenGLState& state = *parts_->window->GetState();
    const vtkOpenGLState::ScopedglDepthMask depthMask(&state);
    const vtkOpenGLState::ScopedglBlendFuncSeparate blending(&state);
    const vtkOpenGLState::ScopedglEnableDisable culling(&state, GL_CULL_FACE);
    const vtkOpenGLState::ScopedglEnableDisable depthTest(&state, GL_DEPTH_TEST);
    const vtkOpenGLState::ScopedglActiveTexture unit(&state);
    state.vtkglEnable(GL_BLEND);
    state.vtkglActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_1D, parts_->colours);
    state.vtkglActiveTexture(GL_TEXTURE0);
    draw(state);
    giveBack();
  };
  renderer.AddViewProp(prop);
}

CustomDrawing::~CustomDrawing() {
  parts_->renderer->RemoveViewProp(parts_->prop);
  glDeleteTextures(1, &parts_->colours);
}

void CustomDrawing::setColours(const std::vector<Colour>& colours) const {
  glBindTexture(GL_TEXTURE_1D, parts_->colours);
  glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexImage1D(GL_TEXTURE_1D, 0, GL_RGBA8, static_cast<GLsizei>(colours.size()), 0, GL_RGBA, GL_UNSIGNED_BYTE,
               colours.data());
}

void CustomDrawing::giveBack() const {
  glBindVertexArray(0);
  parts_->window->GetShaderCache()->ReleaseCurrentShader();
}

}  // namespace rotorlab
