#pragma once

#include "core/psystem/psystem_solver.h"

namespace rotorlab::psystem {

/// What the two solvers on the host share: a configuration, and the record of the last step.
class HostSolverBase : public PSystemSolver {
 public:
  explicit HostSolverBase(SolverSetup setup) : setup_(std::move(setup)) {}

  void load(const Configuration& configuration, std::uint32_t step) override {
    moveTo(configuration, step, {});
  }
  Census census() const override { return census_; }
  Configuration configuration() override { return now_; }
  Compartment membraneAt(Id index) override { return now_[index]; }
  std::optional<RulesUsed> rulesUsedOf(Id origin) override {
    return last_.empty() ? std::nullopt : std::optional(last_[origin]);
  }
  std::shared_ptr<const Field> field(Aspect aspect) override;
  Statistics statistics() const override;

 protected:
  /// Of the configuration, during a step.
  static constexpr std::size_t copiesKept = 4;

  /// Chooses the rules of the next step, and returns whether there are any.
  virtual bool select() = 0;
  /// Links the next configuration up, completes any descents from it, and makes it the present one.
  void finishStep(Configuration next, std::vector<RulesUsed> used, std::vector<Descent>& descents);

  const SolverSetup& setup() const { return setup_; }
  const Configuration& now() const { return now_; }
  std::uint32_t nextStep() const { return steps_ + 1; }
  /// Throws RunError if a count overflows.
  void tidyOrFail(Multiset& stocks, Id membrane) const;

 private:
  void moveTo(Configuration configuration, std::uint32_t step, std::vector<RulesUsed> used);

  SolverSetup setup_;
  Configuration now_;
  std::vector<RulesUsed> last_;
  Census census_;
  std::uint32_t steps_ = 0;
};

}  // namespace rotorlab::psystem
