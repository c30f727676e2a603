#pragma once

#include "core/psystem/formula.h"
#include "core/psystem/object_counters.h"
#include "core/psystem/psystem_solver.h"

namespace rotorlab::psystem {

// The actions. They name a membrane by its number.
struct Inspect {
  std::size_t membrane = 0;
};

struct AddObjects {
  std::size_t membrane = 0;
  std::string object;
  double count = 0;  ///< A negative one takes copies away.
};
using Action = std::variant<Inspect, AddObjects>;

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
  const std::vector<ObjectCounter>& counters() const { return counters_; }
  std::size_t runs() const { return runs_; }
  /// For the host solvers of an ensemble.
  SolverSetup setupOnHost() const;

 private:
  static constexpr const char* randomFormulaName = "random-formula";

  static std::string builtInProgram(const std::string& name);
  bool isBuiltInProgram() const;
  System declareSystem(ParameterReader& reader, Scenario& scenario);
  void declareResults(ParameterReader& reader, std::vector<std::string>& notices);

  // These are in psystem_description.cpp.
  void describe(const Parameters& parameters);
  void describeCounters();
  void describeCooperative(const Parameters& parameters);

  SolverSetup setup_;
  std::optional<Formula> formula_;
  std::vector<ObjectCounter> counters_;
  std::size_t runs_ = 1;
  std::string origin_;
  Description description_;
  DeviceStarter<PSystemProblem> startOnDevice_;
};

SimulationKind psystemKind(DeviceStarter<PSystemProblem> startOnDevice);

}  // namespace rotorlab::psystem
