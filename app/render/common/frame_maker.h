#pragma once

#include "app/render/common/frame.h"
#include "core/simulation/run.h"

namespace rotorlab {

/// Makes frames from one run, with only the data that the view needs. Use it on the thread that owns the run.
class FrameMaker {
 public:
  /// Without a device there are no isosurfaces.
  explicit FrameMaker(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  Frame frameOf(Run& run, const View& view);

  /// Whether a frame made for one view will do for the other.
  static bool needSameFrame(const View& first, const View& second);

 private:
  std::shared_ptr<Device> device_;
  std::unique_ptr<IsosurfaceFinder> finder_;
};

}  // namespace rotorlab
