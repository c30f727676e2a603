#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <array>
#include <cmath>
#include "lib/experiment/rewindable_run.h"

namespace rotorlab {

/// An interactive run: the user can post events, undo them, go back in time, and compare it with a copy. The
/// window plays one, and a script can use one directly.
class Session {
 public:
  /// A state that undo can return to: the events of both sides, and a tick. Versions share the events that
  /// they have in common, since painting makes thousands.
  struct Version {
    using Events = std::vector<std::shared_ptr<const Event>>;

    Events original;
    Events copy;
    std::size_t copyNumber = 0;
    Tick tick = 0;
  };

  /// This and most other calls throw InputError or RunError.
  Session(const Experiment& experiment, std::shared_ptr<Device> device,
          std::size_t budget = History::usualBudget());

  /// The original's run, at its present moment once any seek is done.
  Run& run() { return original_.run(); }
  RewindableRun& original() { return original_; }
  /// Null unless there is a comparison.
  RewindableRun* copy() { return copy_.get(); }
  const Clock& clock() const { return original_.run().clock(); }
  const std::shared_ptr<Device>& device() const { return device_; }
  /// Of the device that does the work, which is the host for a simulation without kernels.
  std::string deviceName() const;
  /// The present tick, or the target of a seek that is under way.
  Tick tick() const { return target_.value_or(original_.run().tick()); }
  bool isOver() const;
  /// Grows whenever the events change.
  std::size_t revision() const { return revision_; }

  void advanceTo(Tick target);
  /// `duration` is in the clock's unit, and is rounded up to whole ticks.
  void advanceBy(double duration) { advanceTo(tick() + clock().tickAt(duration)); }
  /// Starts to go to a tick, forwards or backwards. catchUp() does the work.
  void seek(Tick target);
  bool isSeeking() const { return target_.has_value(); }
  /// Works on a seek for about so many seconds. Calls that change the run finish the seek first.
  void catchUp(double seconds = HUGE_VAL);

  /// Posts events, whose times count from now. Undo takes back everything since the last call with
  /// `beginsGesture`.
  void post(const std::vector<Event>& events, bool beginsGesture = true);
  /// Posts one action now, such as act("stimulate", {{"x", {5.0}}, {"y", {5.0}}}).
  void act(const std::string& action, const Settings& arguments = {}) {
    post({{.action = action, .arguments = arguments}});
  }
  /// Changes live parameters from now on.
  void set(const Settings& changes) { act(setAction, changes); }
  /// The last value that the user has given each live parameter of the original, leaving out what was undone
  /// and what a lesson's steps did.
  Settings movedSliders() const;
  bool canUndo() const { return !undoList_.empty(); }
  bool canRedo() const { return !redoList_.empty(); }
  void undo() { exchange(undoList_, redoList_); }
  void redo() { exchange(redoList_, undoList_); }
  Version version();
  void returnTo(const Version& version);

  /// Gives the copy its own value of a parameter: from now on if it is live, and otherwise from the start. A
  /// different key from the last one starts a new copy.
  void compare(const std::string& key, const Setting& value, bool isFromStep = false);
  void endComparison();

  /// Changes the limit on the memory for snapshots, which the two sides of a comparison share.
  void limitSnapshotsTo(std::size_t bytes);

  /// The run so far, as a scenario that ends now.
  Scenario recording() const;

 private:
  std::vector<RewindableRun*> sides();
  void exchange(std::vector<Version>& from, std::vector<Version>& to);

  std::shared_ptr<Device> device_;
  std::size_t budget_;
  RewindableRun original_;
  std::unique_ptr<RewindableRun> copy_;
  std::size_t copyNumber_ = 0;
  std::optional<Tick> target_;
  Tick stride_ = 1;
  std::size_t revision_ = 0;
  Version lastVersion_;
  std::vector<Version> undoList_;
  std::vector<Version> redoList_;
};

}  // namespace rotorlab
