#pragma once

#include "app/cli/common/console_progress.h"
#include "app/cli/common/offscreen_stage.h"
#include "app/render/common/frame_maker.h"
#include "lib/view/camera_path.h"

namespace rotorlab {

/// Runs an experiment, and its copy if it has a comparison, and draws them without a display.
class OffscreenRenderer {
 public:
  /// The camera orbits from `from` to the scenario's end, and a click stays in view for `ripple`.
  OffscreenRenderer(const Experiment& experiment, Size size, const Options& options, double from = 0,
                    double ripple = 0);

  Tick tick() const { return sides_[0]->batch.run().tick(); }
  Tick end() const { return sides_[0]->batch.end(); }
  bool isOver() const;
  /// Whether two pictures of one tick can differ.
  bool animates() const {
    return camera_.moves() || experiment().description().find<TreeOutput>() != nullptr ||
           (stage_.contents().clicks && !experiment().scenario.events.empty());
  }
  /// The scenario that is embedded in its pictures and movies.
  std::string scenarioText() const { return embeddedTextOf(experiment(), stage_.device()); }
  bool isShared() const { return stage_.isShared(); }

  /// For a movie. If the charts' axes depend on what is to come, it computes the run once beforehand to find
  /// them.
  void steadyCharts(Tick first);
  void advanceTo(Tick tick) { advance(sides_, tick); }
  /// `share` is how far the picture is on the way to the next tick.
  Picture picture(double share = 0, double phase = 1);

 private:
  struct Subject {
    Subject(Experiment experiment, const std::shared_ptr<Device>& device,
            std::shared_ptr<RunObserver> observer)
        : batch(std::move(experiment), device, std::move(observer)), frames(device) {}

    BatchRun batch;
    FrameMaker frames;
  };
  using Sides = std::vector<std::unique_ptr<Subject>>;

  const Experiment& experiment() const { return sides_[0]->batch.run().experiment(); }
  Sides start(const Experiment& experiment, const Options* talksBy) const;
  void advance(const Sides& sides, Tick tick);

  Size size_;
  double ripple_;
  CameraPath camera_;
  OffscreenStage stage_;
  Sides sides_;
  bool samplesStartAnew_ = false;
};

/// The camera that --orbit and the scenario's keyframes give, for a movie that begins at `from`.
CameraPath cameraPathOf(const Experiment& experiment, const View& view, const Options& options, double from);

}  // namespace rotorlab
