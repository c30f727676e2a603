#pragma once

#include "core/cardiac/cell/model/cell_model.h"
#include "core/cardiac/cell/protocol.h"
#include "core/simulation/simulation.h"

namespace rotorlab {

namespace bench_action {

struct Stimulate {
  double strength = 0;  ///< mV/ms
  double duration = 0;
  double ceiling = 0;
  Protocol protocol;
};

struct Stop {
  std::string protocol;
};

using Any = std::variant<Stimulate, Stop>;

}  // namespace bench_action

/// One heart cell on its own, paced or under a voltage clamp. It always runs on the host.
class BenchProblem final : public Problem, public std::enable_shared_from_this<BenchProblem> {
 public:
  /// Declares the parameters. Throws InputError.
  BenchProblem(ParameterReader& reader, Scenario& scenario);

  const Description& description() const override { return description_; }
  std::unique_ptr<Simulation> startOn(const std::shared_ptr<Device>& device,
                                      const Parameters& parameters) const override;

  const CellModel& model() const { return model_; }
  /// The full names of the variables that the series has after the time, the potential and the total current.
  const std::vector<std::string>& recorded() const { return recorded_; }

 private:
  void declareRecorded(ParameterReader& reader);
  void describe(const Clock& clock, const Scenario& scenario, const Parameters& parameters);

  CellModel model_;
  std::vector<std::string> recorded_;
  Description description_;
};

SimulationKind cellBenchKind();

}  // namespace rotorlab
