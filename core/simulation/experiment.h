#pragma once

#include <memory>

#include "core/simulation/simulation.h"

namespace rotorlab {

/// A scenario that has been checked against its simulation and can be run.
struct Experiment {
  Scenario scenario;  ///< Its parameters are as given. Its events have been checked and sorted.
  Parameters parameters;
  std::shared_ptr<const Problem> problem;
  Side side = Side::Original;  ///< In a comparison, events for the other side are skipped.
  /// What preparing it has assumed or rounded. Unlike the scenario's own, these are found anew each time.
  std::vector<std::string> notices;

  const Description& description() const { return problem->description(); }

  /// The event with its names spelled as declared and its defaults filled in. Throws InputError.
  Event check(Event event) const;
  bool accepts(const Event& event) const;

  /// The scenario as it should be saved: with a record of every derived value, so that a later version runs
  /// the same thing.
  Scenario resolved() const;
};

/// Passes a scenario that Rotorlab saved in format 1 through SimulationKind::upgradeScenario, unless that has
/// been done.
void upgradeScenario(const SimulationKind& kind, Scenario& scenario);

/// Checks the scenario. A parameter that the user did not choose keeps the value with which it was saved,
/// even if today's default is another, unless an edit since then has moved that default. Throws InputError.
Experiment prepare(const SimulationKind& kind, Scenario scenario);

/// Puts `changes` over the scenario's parameters, and drops values that they make meaningless.
void changeParameters(const SimulationKind& kind, Scenario& scenario, const Settings& changes);

/// The other side of an experiment's comparison. Events that make no sense there are left out.
Experiment copyToCompare(const SimulationKind& kind, const Experiment& original);

}  // namespace rotorlab
