#pragma once

#include <memory>
#include <optional>

#include "gpu/runtime/devices.h"

// Everything in the scene that depends on the window system.
namespace rotorlab {

/// The context that is current on this thread, in the form that OpenCL needs for sharing.
std::optional<GlContext> currentGlContext();

using GlFunction = void (*)();
GlFunction glFunction(const char* name);

/// The renderer and the version of the current context.
std::string describeOpenGl();

/// Whether the current context draws with the processor.
bool drawsInSoftware();

/// An OpenGL 3.3 context that needs no display. It is current for as long as it lives.
class HeadlessContext {
 public:
  /// Throws RunError.
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  bool open(void* display);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace rotorlab
