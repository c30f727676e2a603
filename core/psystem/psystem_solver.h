#pragma once

#include "core/psystem/system/rulebook.h"
#include "core/simulation/simulation.h"

namespace rotorlab::psystem {

/// Where a membrane came from in a step that divided or dissolved any.
struct Descent {
  Id origin = 0;
  Id cause = none;  ///< Twice the rule by which it divided, plus its side; none if it did not itself divide.
  Id parent = none;
  Id size = 1;

  bool operator==(const Descent&) const = default;
};

struct StepReport {
  std::vector<Descent> descents;  ///< For each membrane; empty if the tree is as it was.
  Multiset emitted;               ///< What the skin sent out.
};

struct Census {
  std::size_t membranes = 0;
  Count stocks = 0;
  Count objects = 0;  ///< It saturates instead of overflowing.
  bool canStep = false;

  bool operator==(const Census&) const = default;
};

struct Application {
  Id rule = 0;
  Count times = 0;

  bool operator==(const Application&) const = default;
};

/// What a membrane did in the last step.
struct RulesUsed {
  Compartment before;  ///< Before the step, without the copies that blocking rules took.
  Id blockingRule = none;
  std::vector<Application> cooperative;

  bool operator==(const RulesUsed&) const = default;
};

/// What a field shows of each membrane. An object of `none` counts them all.
struct Aspect {
  enum class Of : std::uint8_t { Charge, Label, Copies };

  Of of = Of::Charge;
  Id object = none;
};

/// Takes maximally parallel steps. It always has the rules for the next step chosen in advance.
class PSystemSolver {
 public:
  virtual ~PSystemSolver() = default;

  /// `step` is how many have been taken.
  virtual void load(const Configuration& configuration, std::uint32_t step) = 0;

  /// Throws RunError, leaving the state unchanged, if a count overflows or the step would not fit in memory.
  virtual StepReport step() = 0;

  virtual Census census() const = 0;
  virtual Configuration configuration() = 0;
  virtual Compartment membraneAt(Id index) = 0;

  /// `origin` numbers the membranes before the last step. Empty unless that step is still known.
  virtual std::optional<RulesUsed> rulesUsedOf(Id origin) = 0;

  virtual std::shared_ptr<const Field> field(Aspect aspect) = 0;
  virtual Statistics statistics() const = 0;
};

/// What every solver is given.
struct SolverSetup {
  std::shared_ptr<const Rulebook> book;
  Semantics semantics;
  double memoryBytes = 0;  ///< The most that it may use.
};

/// For any model.
std::unique_ptr<PSystemSolver> makeHostSolver(SolverSetup setup);
std::unique_ptr<PSystemSolver> makeCooperativeSolver(SolverSetup setup);

[[noreturn]] void failOnOverflow(const System& system, std::uint32_t step, Id membrane, Id label, Id object);
[[noreturn]] void failOnMemory(std::uint32_t step, double membranes, double needed, double allowed);

}  // namespace rotorlab::psystem
