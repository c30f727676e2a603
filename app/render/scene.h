#pragma once

#include <memory>
#include <optional>

#include "app/render/common/layer.h"

namespace rotorlab {

/// Draws the frames of one run, for the window and for files alike. One OpenGL context must be
/// current during every call. All of them throw RunError if the driver cannot do what is asked.
class Scene {
 public:
  Scene();
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene();

  /// Comes before the first frame of each run.
  void begin(const Description& description, bool mayShare);

  void drawInto(unsigned framebuffer, const Frame& frame, const RenderSettings& settings);
  Picture drawPicture(const Frame& frame, const RenderSettings& settings);

  /// Whether the last field went from OpenCL to OpenGL without leaving the device.
  bool isShared() const;

 private:
  void compose(const Frame& frame, RenderSettings settings);

  void drawLegend(const Frame& frame, const RenderSettings& settings, const Camera& camera);

  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace rotorlab
