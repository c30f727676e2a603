#pragma once

#include "core/psystem/psystem_solver.h"

namespace rotorlab::psystem {

/// The rules of one step of a cooperative system: a choice to which no rule can be added.
struct CooperativeChoice {
  struct Use {
    Id membrane = 0;
    Application application;
    std::vector<Id> others;  ///< The membrane for each entry of the rule's `elsewhere`.
  };

  /// `step` is the number of the step that is to be taken.
  CooperativeChoice(const SolverSetup& setup, Configuration configuration, std::uint32_t step);

  std::vector<Use> uses;
  Configuration left;    ///< Without the objects that the rules take. Counts may be 0.
  std::string conflict;  ///< Why the step cannot be taken, if it cannot.
};

}  // namespace rotorlab::psystem
