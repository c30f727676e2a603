#pragma once

#include "core/psystem/object_counters.h"
#include "core/psystem/psystem_solver.h"

namespace rotorlab::psystem {

/// Further runs of a system, with the seeds after the first, which keep in step with it on the host's cores.
class Ensemble {
 public:
  struct Spread {
    double mean = 0;
    double deviation = 0;  ///< The sample's standard deviation.
  };

  /// `runs` includes the first, which is not held here. They share the setup's memory.
  Ensemble(SolverSetup setup, std::size_t runs);

  bool isEmpty() const { return members_.empty(); }
  std::size_t haltedCount() const;
  bool hasHalted() const { return haltedCount() == members_.size(); }
  std::size_t bytes() const;

  /// Throws RunError, which names the seed.
  void step();
  void edit(const std::function<void(Configuration&)>& change);

  // These two take the first run's configuration too.
  std::vector<Spread> spreadsOf(const std::vector<ObjectCounter>& counters, const Configuration& first,
                                const Multiset& sentOut) const;
  /// A row for each object that any run has.
  DataTable tableOfObjects(const System& system, const Configuration& first) const;

  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

 private:
  struct Member {
    std::uint64_t seed;
    std::unique_ptr<PSystemSolver> solver;
    std::uint32_t steps = 0;
    Multiset sentOut;
  };

  std::vector<Member> members_;
};

}  // namespace rotorlab::psystem
