#pragma once

#include "core/psystem/formula.h"
#include "core/psystem/psystem_solver.h"

namespace rotorlab::psystem {

/// The one action: to select a membrane, by its number.
struct Inspect {
  std::size_t membrane = 0;
};

/// A P system, from a P-Lingua program or a formula.
class PSystemProblem final : public Problem, public std::enable_shared_from_this<PSystemProblem> {
 public:
  /// Declares the parameters. Throws InputError.
  PSystemProblem(ParameterReader& reader, Scenario& scenario, DeviceStarter<PSystemProblem> startOnDevice);

  const Description& description() const override { return description_; }
  std::unique_ptr<Simulation> startOn(const std::shared_ptr<Device>& device,
                                      const Parameters& parameters) const override;
  std::unique_ptr<Simulation> start(const Parameters& parameters,
                                    std::unique_ptr<PSystemSolver> solver) const;

  /// For a solver that can have so many bytes. Throws InputError if a formula would need more.
  SolverSetup setupWithin(double bytes) const;

  const Rulebook& book() const { return *setup_.book; }
  const Semantics& semantics() const { return setup_.semantics; }
  const std::optional<Formula>& formula() const { return formula_; }

 private:
  System declareSystem(ParameterReader& reader, Scenario& scenario);
  void describe();

  SolverSetup setup_;
  std::optional<Formula> formula_;
  std::string origin_;
  Description description_;
  DeviceStarter<PSystemProblem> startOnDevice_;
};

SimulationKind psystemKind(DeviceStarter<PSystemProblem> startOnDevice);

}  // namespace rotorlab::psystem
