#pragma once

#include "core/cardiac/cable.h"
#include "core/simulation/scenario.h"

namespace rotorlab {

/// The cells of a tissue, or of one of its regions: their model, and what follows from it.
class CellType {
 public:
  /// Declares the scheme and the cell's parameters. Throws InputError.
  CellType(ParameterReader& reader, Scenario& scenario);

  /// For a region, whose keys begin with `prefix`. The main cells have been declared.
  CellType(ParameterReader& reader, Scenario& scenario, std::string prefix);

  const std::string& modelName() const { return modelName_; }
  const CellModel& model() const { return model_; }
  const CellProgram& program() const { return program_; }
  std::vector<double> constants(const Parameters& parameters) const;

  /// A positive number from the model's annotations.
  double suggested(const std::string& annotation, double otherwise) const;

  /// Of one cell, from its initial state.
  Beat beat(std::span<const double> constants) const;

  /// How fast the cell's own currents pull its potential back, per ms, at the most.
  double stiffness(std::span<const double> constants) const;

  /// travellingBeat needs it.
  void declareDiastole(ParameterReader& reader) const;

  /// Along the fibres. Throws RunError if no train of waves gets through tissue with these parameters.
  TravellingBeat travellingBeat(const Parameters& parameters) const;

 private:
  void declare(ParameterReader& reader, Scenario& scenario, Scheme scheme);

  std::string prefix_;
  std::string modelName_;
  CellModel model_;
  CellProgram program_;
  CellProgram steadyProgram_;  ///< With Rush-Larsen gates, whatever the scheme of the tissue.
};

/// Spares a beat when a slider leaves the cell's constants as they were.
class RememberedStiffness {
 public:
  double of(const CellType& cells, const std::vector<double>& constants);

 private:
  std::optional<std::vector<double>> constants_;
  double stiffness_ = 0;
};

}  // namespace rotorlab
