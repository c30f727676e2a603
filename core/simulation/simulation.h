#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/simulation/description.h"
#include "core/simulation/scenario.h"
#include "core/simulation/snapshot.h"

namespace rotorlab {

/// What a run has done so far. It is cheap enough to ask for at every frame.
struct Statistics {
  double updates = 0;  ///< Node updates computed so far.
  std::size_t nodes = 0;
  std::size_t stateBytes = 0;
  std::size_t solverBytes = 0;    ///< The state and every other buffer that the solver owns.
  std::size_t snapshotBytes = 0;  ///< About what save() would return, if that is more than the state.
  std::size_t heldBytes = 0;      ///< About how much of that saveForGoingBack() would leave on the device.
  std::string method;             ///< How it computes, in a few words.
  Results results;
  std::string shortfall;  ///< Why the run would count as failed if it stopped now; empty if it would not.
};

class Agenda;

/// One running instance. With one build and device, the same events give the same state bit for
/// bit, however the ticks are divided among calls of advance(). Use it from one thread at a time.
class Simulation {
 public:
  virtual ~Simulation() = default;

  /// Adds the row of the series for the initial state.
  virtual void sampleStart(Series& series) = 0;

  /// Adds a row for each tick. Throws RunError if the run fails; the rows before the failure are kept.
  virtual void advance(Tick ticks, Series& series) = 0;

  /// The event has been checked, so Event::as() gives what its action's `read` returned.
  virtual void apply(const Event& event) = 0;

  /// Takes new values of the live parameters.
  virtual void update(const Parameters& parameters) = 0;

  virtual Snapshot save() = 0;
  /// A snapshot that is only good for restore(). Its large arrays may stay on the device.
  virtual Snapshot saveForGoingBack() { return save(); }

  /// Call update() first, with the parameters that held when the snapshot was saved.
  virtual void restore(const Snapshot& snapshot) = 0;

  /// The present data of one of Description::outputs; see makeOutput(). If the output has fields, `index`
  /// says which field is wanted. Otherwise it is the output's position among those of its kind.
  virtual OutputData output(const OutputSpec& spec, std::size_t index) = 0;

  /// Comes before results are asked for. Which tables, columns and results there are has to follow from the
  /// agenda, and never from what has happened.
  virtual void planResults(const Agenda& /*agenda*/) {}
  /// The keys of the series' columns that nothing on the agenda can fill. They are left out of files.
  virtual std::vector<std::string> idleColumns(const Agenda& /*agenda*/) const { return {}; }

  /// Whether the run has come to its end. Further ticks then change nothing, until an event does.
  virtual bool hasSettled() const { return false; }

  virtual Statistics statistics() const = 0;

  /// Messages for the user. Each is returned once.
  virtual std::vector<std::string> takeNotices() = 0;
};

/// A measurement that makes runs of its own, such as a restitution curve.
struct Study {
  struct Outcome {
    DataTable table;
    std::vector<Plot> plots;
    std::string summary;
    std::vector<std::string> warnings;
  };
  /// Is told the share of the work that is done, and returns whether to go on.
  using Watcher = std::function<bool(double share)>;

  std::string name;
  std::string label;
  /// Any thread may call it while the problem lives. Throws RunError if it fails or is stopped.
  std::function<Outcome(const Parameters&, const Watcher&)> run;
};

/// An OpenCL device. It is defined in gpu/runtime, and core only passes it on.
class Device;

/// Starts one type of problem on a device. gpu defines these functions, and lib/catalog hands them to core.
template <typename OwnProblem>
using DeviceStarter = std::unique_ptr<Simulation> (*)(const OwnProblem&, const Parameters&,
                                                      const std::shared_ptr<Device>&);

/// What follows from the parameters before anything large is allocated. It never changes.
class Problem {
 public:
  virtual ~Problem() = default;
  virtual const Description& description() const = 0;
  /// A null device means the host solver.
  virtual std::unique_ptr<Simulation> startOn(const std::shared_ptr<Device>& device,
                                              const Parameters& parameters) const = 0;
  virtual std::vector<Study> studies() const { return {}; }
  /// Turns the snapshot in a checkpoint of format 1 into the datasets that the simulation restores today.
  virtual Snapshot upgradeSnapshot(Snapshot formatOne) const { return formatOne; }
};

struct SimulationKind {
  std::string name;

  /// Declares the parameters. Files that they name are read through the scenario.
  std::function<std::shared_ptr<const Problem>(ParameterReader&, Scenario&)> define;

  /// Whether a value given for `key` loses its meaning when `changed` changes.
  std::function<bool(const std::string& key, const std::string& changed)> dependsOn;

  /// Files with these extensions imply a scenario, which `imply` makes from the path.
  std::vector<std::string> extensions;
  std::function<Scenario(const std::filesystem::path&)> imply;
  /// Rewrites a scenario that Rotorlab saved in format 1, so that it keeps its meaning. It may be null.
  std::function<void(Scenario&)> upgradeScenario;
  /// Adds to a scenario that has just been read from a user's file what it needs to show something. It may be
  /// null.
  std::function<void(Scenario&)> completeScenario;
};

}  // namespace rotorlab
