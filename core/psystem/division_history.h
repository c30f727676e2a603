#pragma once

#include "core/psystem/psystem_solver.h"

namespace rotorlab::psystem {

/// The shape of the tree of membranes and the history of their divisions, kept from a solver's reports.
class DivisionHistory {
 public:
  /// How a membrane began. A cause is as in Descent.
  struct Birth {
    std::uint32_t step = 0;
    Id cause = none;
  };

  explicit DivisionHistory(const System& system);

  void note(std::uint32_t step, std::vector<Descent> descents);

  /// The number that a membrane had before `step`, which must be the latest step.
  Id originOf(Id membrane, std::uint32_t step) const {
    return changedAt(step) ? descents_[membrane].origin : membrane;
  }
  bool changedAt(std::uint32_t step) const { return step > 0 && lastChange_ == step; }

  /// The first descendant of a membrane in the last change, or `none` if it dissolved.
  Id heirOf(Id origin) const;

  /// The divisions that led to a membrane, oldest first.
  std::vector<Birth> lineageOf(Id membrane) const;

  // Made when they are asked for.
  std::shared_ptr<const Hierarchy> hierarchy();
  std::shared_ptr<const Pedigree> pedigree();

  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

 private:
  struct Life {
    Id parent = none;
    Id bornRow = 0;
    Id endRow = none;
    Id cause = none;
  };

  const System* system_;
  std::vector<Descent> descents_;
  std::vector<Descent> descentsBefore_;
  std::uint32_t lastChange_ = 0;
  std::vector<Life> lives_;  ///< Empty once there are too many.
  std::vector<Id> lifeOf_;
  std::vector<std::uint32_t> rowSteps_{0};
  std::shared_ptr<const Hierarchy> hierarchy_;
  std::shared_ptr<const Pedigree> pedigree_;
};

}  // namespace rotorlab::psystem
