#pragma once

#include "core/calcium/calcium_solver.h"

namespace rotorlab {

inline constexpr std::size_t calciumProbeCount = 8;

/// Calcium and its buffers round a t-tubule under voltage clamp (Liu, Yao and Yu 2014).
class CalciumProblem final : public Problem, public std::enable_shared_from_this<CalciumProblem> {
 public:
  /// Declares the parameters. Throws InputError.
  CalciumProblem(ParameterReader& reader, Scenario& scenario, SurfaceReader readSurface,
                 DeviceStarter<CalciumProblem> startOnDevice);

  const Description& description() const override { return description_; }
  std::unique_ptr<Simulation> startOn(const std::shared_ptr<Device>& device,
                                      const Parameters& parameters) const override;
  std::unique_ptr<Simulation> start(const Parameters& parameters,
                                    std::unique_ptr<CalciumSolver> solver) const;

  Snapshot upgradeSnapshot(Snapshot formatOne) const override;

  const Cytosol& cytosol() const { return *cytosol_; }
  const std::shared_ptr<const Discretisation>& nodes() const { return nodes_; }

  /// The longest step, in ms, at which diffusion and the fluxes are stable.
  double stableStep(const Parameters& parameters) const;

 private:
  void declareMethod(ParameterReader& reader);
  Clock declareTimeStep(ParameterReader& reader) const;

  std::unique_ptr<Cytosol> cytosol_;
  std::shared_ptr<const Discretisation> nodes_;
  double fastestExchange_ = 0;
  Description description_;
  DeviceStarter<CalciumProblem> startOnDevice_;
};

Description describeCalcium(const Cytosol& cytosol, const Clock& clock, const Parameters& parameters);

SimulationKind calciumKind(SurfaceReader readSurface, DeviceStarter<CalciumProblem> startOnDevice);

}  // namespace rotorlab
