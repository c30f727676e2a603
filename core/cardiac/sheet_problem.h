#pragma once

#include <memory>

#include "core/cardiac/cable.h"
#include "core/cardiac/sheet_solver.h"

namespace rotorlab {

/// A rectangle of cardiac tissue under the monodomain equation.
class SheetProblem final : public Problem, public std::enable_shared_from_this<SheetProblem> {
 public:
  /// Declares the parameters. Throws InputError.
  SheetProblem(ParameterReader& reader, Scenario& scenario);

  const Description& description() const override { return description_; }
  std::unique_ptr<Simulation> startOnHost(const Parameters& parameters) const override;
  std::unique_ptr<Simulation> start(const Parameters& parameters, std::unique_ptr<SheetSolver> solver) const;

  const CellModel& model() const { return model_; }
  const SheetSetup& setup() const { return setup_; }

  /// Throws RunError if no train of waves gets through tissue with these parameters.
  TravellingBeat travellingBeat(const Parameters& parameters) const;

  /// How fast the cell's own currents pull its potential back, per ms, at the most.
  double stiffness(std::span<const double> constants) const;

 private:
  void declareTissue(ParameterReader& reader);
  void declareStep(ParameterReader& reader, double stiffness);
  Beat beat(std::span<const double> constants) const;
  double suggested(const std::string& annotation, double otherwise) const;

  CellModel model_;
  SheetSetup setup_;
  CellProgram steadyCell_;  ///< With Rush-Larsen gates, whatever the scheme of the sheet.
  Description description_;
};

/// The longest step, in ms, at which diffusion and the potential's own decay are both stable.
double stableStep(const Parameters& parameters, double stiffness);

SimulationKind cardiacKind();

}  // namespace rotorlab
