#pragma once

#include "core/radiative/medium/medium_builder.h"
#include "core/radiative/solver/transfer_solver.h"

namespace rotorlab {

/// Light in a medium that scatters, on a Cartesian grid (Hauschildt and Baron 2011).
class RadiativeProblem final : public Problem, public std::enable_shared_from_this<RadiativeProblem> {
 public:
  /// Declares the parameters. Throws InputError.
  RadiativeProblem(ParameterReader& reader, Scenario& scenario, CubeReader readCubes,
                   DeviceStarter<RadiativeProblem> startOnDevice);

  const Description& description() const override { return description_; }
  std::unique_ptr<Simulation> startOn(const std::shared_ptr<Device>& device,
                                      const Parameters& parameters) const override;
  std::unique_ptr<Simulation> start(const Parameters& parameters,
                                    std::unique_ptr<TransferSolver> solver) const;

  Snapshot upgradeSnapshot(Snapshot formatOne) const override;

  const MediumBuilder& mediumBuilder() const { return *mediumBuilder_; }
  const std::vector<Ray>& rays() const { return rays_; }

 private:
  void declareRays(ParameterReader& reader);
  void declareResults(ParameterReader& reader) const;

  std::unique_ptr<MediumBuilder> mediumBuilder_;
  std::vector<Ray> rays_;
  Description description_;
  DeviceStarter<RadiativeProblem> startOnDevice_;
};

SimulationKind radiativeKind(CubeReader readCubes, DeviceStarter<RadiativeProblem> startOnDevice);

}  // namespace rotorlab
