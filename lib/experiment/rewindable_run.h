#pragma once

#include <memory>
#include <vector>

#include "gpu/runtime/devices.h"
#include "lib/experiment/history.h"
#include "lib/experiment/sample_log.h"

namespace rotorlab {

/// A run that can go back to any moment, and whose events can change.
class RewindableRun {
 public:
  /// Throws InputError or RunError.
  RewindableRun(Experiment experiment, std::shared_ptr<Device> device, std::size_t budget);

  Run& run() { return *run_; }
  const Run& run() const { return *run_; }
  const std::vector<Event>& events() const { return run_->experiment().scenario.events; }
  /// The samples up to the furthest tick reached with the present events, which may be later than now.
  const SampleLog& samples() const { return samples_; }
  Series samplesUpToNow() const { return samples_.between(-1, run_->time()); }
  const History& history() const { return history_; }
  void limitSnapshotsTo(std::size_t bytes) { history_.limitTo(bytes); }

  /// This and rewindFor() throw RunError.
  void advanceTo(Tick target, bool stopsWhenOver = true);
  /// Restores the snapshot from which the target is reached soonest, unless the present state is closer.
  void rewindFor(Tick target);

  /// Posts an event now. Events that the user had added at later times are dropped, since the run now takes
  /// another course.
  void post(const Event& event);
  /// Replaces all events, as undo does. Call rewindFor() next.
  void adopt(std::vector<Event> events);
  /// Copies the snapshots and samples of another run of the same experiment, to avoid computing them again.
  void inherit(RewindableRun& other);

 private:
  void keepSamples();
  void forgetAfter(Tick tick, std::size_t events);

  std::shared_ptr<Device> device_;
  std::unique_ptr<Run> run_;
  History history_;
  SampleLog samples_;
  bool needsRestore_ = false;  ///< The state is invalid, because past events changed or the run failed.
};

}  // namespace rotorlab
