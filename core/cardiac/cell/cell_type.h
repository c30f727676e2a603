#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "core/cardiac/cell/cable.h"
#include "core/simulation/scenario.h"

namespace rotorlab {

/// One beat of a cell on its own, from its initial state, and what it shows.
struct SampleBeat {
  std::vector<double> constants;
  Beat beat;
  BeatShape shape;
  double stiffness =
      0;  ///< The fastest rate, per ms, at which the cell's own currents pull its potential back.
};

/// The cells of a tissue, or of one of its regions: their model, and what follows from it.
class CellType {
 public:
  /// Declares the scheme and the cell's parameters. Throws InputError.
  CellType(ParameterReader& reader, Scenario& scenario);
  /// For a region, whose keys begin with `prefix`, in a tissue of the cells `main`.
  CellType(ParameterReader& reader, Scenario& scenario, std::string prefix,
           std::shared_ptr<const CellType> main);

  const std::string& prefix() const { return prefix_; }
  const std::string& modelName() const { return modelName_; }
  const CellModel& model() const { return model_; }
  /// One step in tissue. Its potential is in mV, whatever the model's own unit.
  const CellProgram& program() const { return programs_->inTissue; }
  /// One step on its own or in a Cable: in the model's units, and with Rush-Larsen gates whatever the scheme.
  const CellProgram& singleCellProgram() const { return programs_->singleCell; }
  std::vector<double> constants(const Parameters& parameters) const;
  /// A positive number from the model's annotations.
  double suggested(const std::string& annotation, double otherwise) const;

  /// The last few answers are kept, since most sliders leave the cell as it was.
  std::shared_ptr<const SampleBeat> sampleBeat(const std::vector<double>& constants) const;
  double stiffness(const std::vector<double>& constants) const { return sampleBeat(constants)->stiffness; }
  /// How many times diffusion counts in the limit of a stable step.
  double diffusionLoad() const { return singleCellProgram().hasImplicitPotential ? 2 : 1; }

  /// The side and the spacing of a sheet that holds a spiral: the model's own, or else from its measured
  /// waves.
  struct SheetPlan {
    double side = 0;
    double spacing = 0;
    bool carriesWaves = true;
  };
  SheetPlan sheetPlan() const;
  /// A cable of these cells.
  CablePlan cablePlan(const std::vector<double>& constants, double spacing) const;

  /// What the model's reader and its pre-pacing had to say, and for a model from a file, warnings on the
  /// precision, the step and a cell that does not rest.
  std::vector<std::string> notices(const Parameters& parameters) const;
  /// Only models from files are tried.
  bool firesByItself(const Parameters& parameters) const;

  /// Declares the rest between waves, which travellingBeat needs.
  void declareDiastole(ParameterReader& reader) const;
  /// Along the fibres. Throws RunError if no train of waves gets through tissue with these parameters.
  TravellingBeat travellingBeat(const Parameters& parameters) const;

 private:
  struct Programs {
    CellProgram inTissue;
    CellProgram singleCell;
  };

  void declare(ParameterReader& reader, Scenario& scenario, Scheme scheme);
  std::shared_ptr<const SampleBeat> keptBeat(const std::vector<double>& constants) const;
  double usualDiastole() const;
  std::optional<TravellingBeat> waveIn(const std::vector<double>& constants, double spacing,
                                       double diastole) const;
  std::optional<TravellingBeat> waveInCable(const std::vector<double>& constants, double spacing,
                                            double diastole, bool isLarge) const;

  std::string prefix_;
  /// The tissue's cells, if this region has the same equations. Their programs and beats then serve it too.
  std::shared_ptr<const CellType> sameEquations_;
  std::string modelName_;
  CellModel model_;
  std::shared_ptr<const Programs> programs_;
  mutable std::mutex mutex_;
  mutable std::deque<std::shared_ptr<const SampleBeat>> beats_;
};

}  // namespace rotorlab
