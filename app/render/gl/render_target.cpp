#include "app/render/gl/render_target.h"

#include <fmt/core.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkOpenGLFramebufferObject.h>
#include <vtkOpenGLState.h>
#include <algorithm>
#include "app/render/gl/gl_context.h"
#include "app/render/gl/opengl.h"
#include "core/support/errors.h"

namespace rotorlab {

class BorrowedWindow : public vtkGenericOpenGLRenderWindow {
 public:
  static BorrowedWindow* New() {
    VTK_STANDARD_NEW_BODY(BorrowedWindow);
  }  // NOLINT(readability-identifier-naming)

  /// VTK would ask the context's own framebuffer, which one without a window does not have.
  int GetColorBufferSizes(int* rgba) override {
    std::fill_n(rgba, 4, 8);
    return 32;
  }

  bool loadFunctions() {
#if __has_include(<vtk_glad.h>)
    Initialized = gladLoadGL(&glFunction) >= GLAD_MAKE_VERSION(3, 3);
#else
    // GLEW loads every function and then reports failure if there is no GLX display, which VTK would log.
    glewExperimental = GL_TRUE;
    glewInit();
    glGetError();
    Initialized = GlewInitValid = GLEW_VERSION_3_3 != 0;
#endif
    return Initialized;
  }
};

namespace {

/// Tells VTK what the context's owner has changed, and gives the owner its state back.
class StateGuard {
 public:
  explicit StateGuard(vtkOpenGLState& state) : state_(&state) {
    state_->Reset();
    state_->Push();
  }
  StateGuard(const StateGuard&) = delete;
  StateGuard& operator=(const StateGuard&) = delete;
  ~StateGuard() { state_->Pop(); }

 private:
  vtkOpenGLState* state_;
};

}  // namespace

struct RenderTarget::Parts {
  vtkNew<BorrowedWindow> window;
};

RenderTarget::RenderTarget() : parts_(std::make_unique<Parts>()) {
  BorrowedWindow& window = *parts_->window;
  if (!window.loadFunctions())
    throw RunError("Rotorlab needs OpenGL 3.3 to draw. Update your graphics driver.");
  window.SetReadyForRendering(true);
  window.SetIsCurrent(true);
  window.SetFrameBlitModeToNoBlit();
  window.SetMultiSamples(0);
  window.OpenGLInitContext();
  window.OpenGLInitState();
}

RenderTarget::~RenderTarget() {
  parts_->window->Finalize();
}

vtkOpenGLRenderWindow& RenderTarget::window() {
  return *parts_->window;
}

void RenderTarget::render(Size size) {
  GLint largest = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
  if (size.width > largest || size.height > largest) {
    throw RunError(fmt::format("This graphics driver draws at most {0} x {0} pixels.", largest));
  }
  window().SetSize(size.width, size.height);
  window().GetState()->vtkglDepthFunc(GL_LEQUAL);
  window().Render();
}

void RenderTarget::drawInto(unsigned framebuffer, Size size) {
  const StateGuard guard(*window().GetState());
  render(size);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  window().GetState()->ResetFramebufferBindings();
  window().BlitDisplayFramebuffer();
}

Picture RenderTarget::drawPicture(Size size) {
  const StateGuard guard(*window().GetState());
  render(size);
  Picture picture{size, std::vector<std::uint8_t>(4 * static_cast<std::size_t>(size.width) *
                                                  static_cast<std::size_t>(size.height))};
  window().GetState()->PushReadFramebufferBinding();
  window().GetDisplayFramebuffer()->Bind(GL_READ_FRAMEBUFFER);
  window().GetDisplayFramebuffer()->ActivateReadBuffer(0);
  glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, picture.bytes.data());
  window().GetState()->PopReadFramebufferBinding();
  return picture;
}

}  // namespace rotorlab
