#pragma once

#include "app/cli/common/options.h"
#include "app/export/contents.h"
#include "app/playback/report.h"
#include "app/render/gl/gl_context.h"
#include "app/render/scene.h"
#include "lib/lesson/storyboard.h"

namespace rotorlab {

class ChartBoard;

/// What --with and --without make of `usual`. It also takes the theme.
Contents contentsOf(const Options& options, Contents usual);

/// The scenario that is embedded in the pictures and movies of an experiment.
std::string embeddedTextOf(const Experiment& experiment, const std::shared_ptr<Device>& device);

/// Draws a run, its copy and their charts without a display.
class OffscreenStage {
 public:
  OffscreenStage(const Experiment& experiment, const Contents& contents, const Options& options,
                 bool hasCaptions = false);
  OffscreenStage(const OffscreenStage&) = delete;
  OffscreenStage& operator=(const OffscreenStage&) = delete;
  ~OffscreenStage();

  /// It may share buffers with the stage's OpenGL context.
  const std::shared_ptr<Device>& device() const { return device_; }
  const Contents& contents() const { return contents_; }
  bool hasCharts() const { return charts_ != nullptr; }
  /// Whether the last picture's field went to OpenGL without leaving the device.
  bool isShared() const { return scenes_[0].isShared(); }

  /// Takes what has changed in the original and in the copy, which may be null.
  void take(const std::array<RunUpdate, 2>& updates, bool samplesStartAnew, const View& view,
            const Run& original, const Run* copy);
  /// Lets the charts find their axes from what take() has given them, and keep those.
  void surveyCharts();
  /// Whether that is worth a run of its own: the chart of the potential, for one, has a fixed axis.
  bool chartsNeedSurvey(const std::vector<std::size_t>& usedColumns, bool hasEvents) const;
  Picture picture(const RenderSettings& settings, const Caption* caption = nullptr);

 private:
  Contents contents_;
  std::string title_;
  bool mayShare_;
  std::shared_ptr<void> widgets_;
  HeadlessContext context_;
  std::shared_ptr<Device> device_;
  std::array<Scene, 2> scenes_;
  std::array<Frame, 2> frames_;
  std::array<std::string, 2> labels_;
  std::shared_ptr<const Problem> problemOfCopy_;
  std::unique_ptr<ChartBoard> charts_;
};

}  // namespace rotorlab
