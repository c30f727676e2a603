#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <array>
#include "app/render/common/frame.h"
#include "lib/experiment/run_setup.h"
#include "lib/view/view.h"

namespace rotorlab {

struct Notice {
  std::string text;
  bool isError = false;
  std::string file;  ///< One that has just been saved, and that the user may want to open.
};

struct PlayState {
  bool playing = false;
  bool failed = false;  ///< Until the next run starts.
  bool isOver = false;  ///< The run has settled, and waits for a change.
  double speed = 0;     ///< Measured: simulated time over real time.
  double updatesPerSecond = 0;
  bool isSeeking = false;
};

/// What has changed in one of the runs since the last report.
struct RunUpdate {
  std::optional<Frame> frame;
  std::optional<Series> samples;
  std::optional<std::vector<Plot>> plots;
};

/// Describes the comparison: the parameter that differs, and its two values.
struct Compared {
  std::string key;
  std::shared_ptr<const Problem> problem;
  Value original;
  Value copy;
};

struct Timeline {
  struct Mark {
    double time = 0;
    std::string action;
    bool isUsers = false;
  };

  double now = 0;
  double furthest = 0;
  std::shared_ptr<const std::vector<Mark>> marks;
  bool canUndo = false;
  bool canRedo = false;
};

/// What has happened on the solver's thread since the last report was taken.
struct Report {
  std::shared_ptr<const RunSetup> opened;  ///< If set, the frames and the samples belong to this new run.
  std::array<RunUpdate, 2> updates;        ///< Of the original and of the copy.
  bool samplesStartAnew = false;
  bool hasArrived = false;  ///< A step of a lesson has played to its end.
  std::vector<Notice> notices;
  PlayState state;
  Timeline timeline;
  std::optional<Compared> compared;
  Settings parameters;
  Settings movedSliders;              ///< See Session::movedSliders().
  std::vector<std::string> warnings;  ///< All that the run has given.
  bool isSettled = false;  ///< Every command has been carried out, so `state` and `parameters` are not stale.
};

}  // namespace rotorlab
