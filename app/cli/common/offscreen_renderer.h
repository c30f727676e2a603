#pragma once

#include <memory>

#include "app/cli/common/console_progress.h"
#include "app/export/contents.h"
#include "app/render/common/frame_maker.h"
#include "app/render/gl/gl_context.h"
#include "app/render/scene.h"
#include "lib/view/camera_path.h"

namespace rotorlab {

class ChartBoard;

/// Runs an experiment, and its copy if it has a comparison, and draws them without a display.
class OffscreenRenderer {
 public:
  /// The camera orbits from `from` to the scenario's end, and a click stays in view for `ripple`.
  OffscreenRenderer(const Experiment& experiment, Size size, const Options& options, double from = 0,
                    double ripple = 0);
  OffscreenRenderer(const OffscreenRenderer&) = delete;
  OffscreenRenderer& operator=(const OffscreenRenderer&) = delete;
  ~OffscreenRenderer();

  Tick tick() const { return sides_[0]->batch.run().tick(); }
  Tick end() const { return sides_[0]->batch.end(); }
  bool isOver() const;
  /// Whether two pictures of one tick can differ.
  bool animates() const {
    return camera_.moves() || experiment().description().find<TreeOutput>() != nullptr ||
           (contents_.clicks && !experiment().scenario.events.empty());
  }
  /// The scenario that is embedded in its pictures and movies.
  std::string scenarioText() const;
  /// Whether the last picture's field went to OpenGL without leaving the device.
  bool isShared() const { return sides_[0]->scene.isShared(); }

  void advanceTo(Tick tick);
  /// `share` is how far the picture is on the way to the next tick.
  Picture picture(double share = 0, double phase = 1);

 private:
  struct Subject {
    Subject(const Experiment& experiment, const std::shared_ptr<Device>& device, const Options& options);

    Scene scene;
    BatchRun batch;
    FrameMaker frames;
    std::optional<Frame> frame;
  };

  const Experiment& experiment() const { return sides_[0]->batch.run().experiment(); }

  Size size_;
  double ripple_;
  Contents contents_;
  CameraPath camera_;
  std::shared_ptr<void> widgets_;
  HeadlessContext context_;
  std::shared_ptr<Device> device_;
  std::vector<std::unique_ptr<Subject>> sides_;
  std::unique_ptr<ChartBoard> charts_;
};

}  // namespace rotorlab
