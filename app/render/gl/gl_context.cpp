#include "app/render/gl/gl_context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>

#include <array>

#include "core/support/errors.h"

namespace rotorlab {
namespace {

std::string glText(GLenum which) {
  const GLubyte* text = glGetString(which);
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

std::string rendererName() {
  return glText(GL_RENDERER);
}

/// GLX cannot tell, since it makes up an address for any name.
bool hasEglFunction(const char* name) {
  return eglGetProcAddress(name) != nullptr;
}

std::vector<EGLDeviceEXT> eglDevices() {
  constexpr EGLint most = 16;
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::vector<EGLDeviceEXT> devices(most);
  EGLint count = 0;
  if (query != nullptr) query(most, devices.data(), &count);
  devices.resize(static_cast<std::size_t>(count));
  return devices;
}

}  // namespace

std::optional<GlContext> currentGlContext() {
  if (GLXContext context = glXGetCurrentContext()) {
    return GlContext{GlContext::Binding::Glx, context, glXGetCurrentDisplay(), rendererName(),
                     hasEglFunction};
  }
  if (EGLContext context = eglGetCurrentContext()) {
    return GlContext{GlContext::Binding::Egl, context, eglGetCurrentDisplay(), rendererName(),
                     hasEglFunction};
  }
  return std::nullopt;
}

GlFunction glFunction(const char* name) {
  return eglGetProcAddress(name);
}

std::string describeOpenGl() {
  return rendererName() + ", " + glText(GL_VERSION);
}

bool drawsInSoftware() {
  return rendererName().starts_with("llvmpipe") || rendererName().starts_with("softpipe");
}

HeadlessContext::HeadlessContext() {
  if (open(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr))) return;
  for (EGLDeviceEXT device : eglDevices()) {
    if (open(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr))) return;
  }
  throw RunError(
      "No EGL driver offers OpenGL 3.3, so nothing can be drawn. Install your graphics card's driver, or "
      "Mesa "
      "(on Debian and Ubuntu: sudo apt install libegl-mesa0 libgl1-mesa-dri).");
}

bool HeadlessContext::open(void* display) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
  const std::array<EGLint, 7> attributes = {EGL_CONTEXT_MAJOR_VERSION,
                                            3,
                                            EGL_CONTEXT_MINOR_VERSION,
                                            3,
                                            EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                            EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  display_ = display;
  context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  if (context_ != EGL_NO_CONTEXT &&
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE)
    return true;
  eglTerminate(display);
  return false;
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

}  // namespace rotorlab
