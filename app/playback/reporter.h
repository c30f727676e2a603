#pragma once

#include <array>

#include "app/playback/report.h"
#include "app/render/common/frame_maker.h"
#include "core/support/stopwatch.h"
#include "lib/experiment/session.h"

namespace rotorlab {

/// Fills reports with what the window has not yet seen of a Session.
class Reporter {
 public:
  void markFrameStale() { frameIsStale_ = true; }
  /// Call it after a jump in time.
  void markAllStale() {
    frameIsStale_ = true;
    reportedUntil_.reset();
  }

  /// Adds frames, samples, plots and notices. Plots are expensive, so while the run is moving they come less
  /// often than frames. Throws RunError.
  void look(Session& session, const View& view, bool isMoving, Report& report);
  /// Adds the timeline, the comparison and the parameters.
  void describe(Session& session, Report& report);

 private:
  std::array<FrameMaker, 2> frames_{FrameMaker(nullptr), FrameMaker(nullptr)};
  std::array<std::shared_ptr<const Problem>, 2> framed_;
  bool frameIsStale_ = true;
  bool plotsAreStale_ = true;
  Stopwatch sincePlotted_;
  std::optional<double> reportedUntil_;
  std::shared_ptr<const std::vector<Timeline::Mark>> marks_;
  Settings movedSliders_;
  std::size_t markedRevision_ = 0;
};

/// Merges a later report into an earlier one that the window has not taken yet.
void mergeInto(Report& earlier, Report later);

}  // namespace rotorlab
