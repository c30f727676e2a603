#pragma once

#include "core/cardiac/anatomy/fibrosis.h"
#include "core/cardiac/shapes/shapes.h"
#include "core/cardiac/stepping/tissue_solver.h"
#include "core/cardiac/tissue/description.h"

namespace rotorlab {

/// Cardiac tissue of any shape, under the monodomain equation.
class TissueProblem final : public Problem, public std::enable_shared_from_this<TissueProblem> {
 public:
  /// Declares the parameters. With `prefersSolid`, the default shape is a slab and not a sheet. Throws
  /// InputError.
  TissueProblem(ParameterReader& reader, Scenario& scenario, bool prefersSolid, const ShapeReaders& readers,
                DeviceStarter<TissueProblem> startOnDevice);

  const Description& description() const override { return description_; }
  std::unique_ptr<Simulation> startOn(const std::shared_ptr<Device>& device,
                                      const Parameters& parameters) const override;
  std::vector<Study> studies() const override;
  Snapshot upgradeSnapshot(Snapshot formatOne) const override;

  std::unique_ptr<Simulation> start(const Parameters& parameters, SolverFactory makeSolver,
                                    std::unique_ptr<Recorder> recorder = makeHostRecorder()) const;

  const std::shared_ptr<const TissueSetup>& setup() const { return setup_; }
  const Domain& domain() const { return *setup_->domain; }
  const TissueFields& fields() const { return fields_; }

  const Fibrosis& fibrosis() const { return fibrosis_; }
  /// Before anything is painted.
  std::shared_ptr<RegionMap> regionsAtStart(const Parameters& parameters) const;
  Coupling::Rules rulesOf(const Parameters& parameters) const;

 private:
  static std::shared_ptr<Domain> declareTissue(ParameterReader& reader, Scenario& scenario,
                                               const CellType& cells, bool prefersSolid,
                                               const ShapeReaders& readers);

  DeviceStarter<TissueProblem> startOnDevice_;
  std::shared_ptr<const TissueSetup> setup_;
  Fibrosis fibrosis_;
  TissueFields fields_;
  Description description_;
};

/// "cardiac", or with `prefersSolid` "cardiac-3d". They differ only in their default shape, and in the files
/// that open as them.
SimulationKind cardiacKind(bool prefersSolid, ShapeReaders readers,
                           DeviceStarter<TissueProblem> startOnDevice);

}  // namespace rotorlab
