#pragma once

#include <memory>
#include <vector>

#include <set>
#include "core/simulation/experiment.h"

namespace rotorlab {

/// Drives a simulation through an experiment's events, and records new ones. Clicking, replaying,
/// saving and exporting all go through here, which is why they agree.
///
/// At each tick the sample is taken first; then the waiting events whose condition holds are
/// applied, then the events of that tick in the order in which they were listed or posted.
class Run {
 public:
  struct Waiting {
    Event event;
    std::size_t column = 0;
    double previous = 0;  ///< NaN until the first sample after the wait began.
  };

  /// All that is needed to take the run back to one tick.
  struct Moment {
    Tick tick = 0;
    std::size_t nextEvent = 0;
    std::vector<Waiting> waiting;
    Parameters parameters;
    Snapshot state;
  };

  Run(Experiment experiment, std::unique_ptr<Simulation> simulation);

  /// Its scenario includes the events that have been posted.
  const Experiment& experiment() const { return experiment_; }
  const Clock& clock() const { return experiment_.description().clock; }
  Simulation& simulation() { return *simulation_; }
  const Parameters& parameters() const { return parameters_; }
  Tick tick() const { return tick_; }
  double time() const { return clock().timeAt(tick_); }

  /// The simulation has settled, and no event is still to come.
  bool isOver() const {
    return simulation_->hasSettled() && nextEvent_ == experiment_.scenario.events.size();
  }

  /// Stops early once the run is over. Throws RunError if the simulation fails; only restore() can then make
  /// it go on.
  void advanceTo(Tick target) { advance(target, true); }
  /// Advances even if the run is over, to keep in step with another run.
  void keepPace(Tick target) { advance(target, false); }

  /// Records an event, whose time counts from now. Throws InputError if it is not valid.
  void post(Event event);

  /// How many of the events have come due.
  std::size_t eventsDone() const { return nextEvent_; }
  /// If the events that have already come due are changed, call restore() next.
  void replaceEvents(std::vector<Event> events) { experiment_.scenario.events = std::move(events); }
  void compare(std::optional<Comparison> comparison) {
    experiment_.scenario.comparison = std::move(comparison);
  }

  /// The rows sampled since the last call.
  Series takeSamples();
  /// Messages for the user, from the scenario and the simulation. Each is returned once.
  std::vector<std::string> takeNotices();
  /// Adds a message of the caller's own to those.
  void notify(const std::string& notice);
  /// Call it when the run has ended. It tells of the user's events that are still waiting for their
  /// condition.
  void noteUnmetConditions();
  /// Every different message so far, whether or not it has been taken.
  const std::vector<std::string>& warnings();

  Moment save();
  /// See Simulation::saveForGoingBack().
  Moment saveForGoingBack();

  /// Events recorded after the moment stay, and happen again as the run goes on.
  void restore(const Moment& moment);

  std::string stateChecksum() { return simulation_->save().stateChecksum(); }

 private:
  Tick tickOf(const Event& event) const { return event.tickOn(clock()); }
  void advance(Tick target, bool stopsWhenOver);
  void applyDueEvents();
  void applyMetConditions();
  void apply(const Event& event);

  Experiment experiment_;
  std::unique_ptr<Simulation> simulation_;
  Parameters parameters_;
  Series samples_;
  Tick tick_ = 0;
  std::size_t nextEvent_ = 0;
  std::vector<Waiting> waiting_;
  std::vector<std::string> untakenNotices_;
  std::vector<std::string> warnings_;
};

// The run's outputs at its present moment, by kind.

/// `index` is into Description::fields().
OutputData sceneOf(Run& run, std::size_t index);
/// The same field, without the grid or tree that it lies on.
FieldSample fieldOf(Run& run, std::size_t index);
/// Empty if the simulation has none, or its solver cannot make it.
Interior interiorOf(Run& run);
/// Those of the aids that have these keys.
std::vector<Aid> aidsOf(Run& run, const std::set<std::string>& keys);
/// One for each PlotOutput.
std::vector<Plot> plotsOf(Run& run);
/// The positions of the series' columns that go into files.
std::vector<std::size_t> writtenColumnsOf(Run& run);
std::vector<DataTable> tablesOf(Run& run);
std::vector<Cubes> arraysOf(Run& run);
std::vector<MeshArrays> meshArraysOf(Run& run);
/// The statistics, with the results of any SummaryOutput added.
Statistics summaryOf(Run& run);

}  // namespace rotorlab
