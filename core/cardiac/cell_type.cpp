#include "core/cardiac/cell_type.h"

#include <algorithm>
#include <cmath>

#include "core/cell/cell_parameters.h"

namespace rotorlab {

CellType::CellType(ParameterReader& reader, Scenario& scenario) {
  reader.beginGroup("Solver");
  const Scheme scheme = declareScheme(reader);
  reader.beginGroup("Cell");
  declare(reader, scenario, scheme);
}

CellType::CellType(ParameterReader& reader, Scenario& scenario, std::string prefix)
    : prefix_(std::move(prefix)) {
  declare(reader, scenario, schemeOf(reader.declared()));
}

void CellType::declare(ParameterReader& reader, Scenario& scenario, Scheme scheme) {
  model_ = declareCellModel(reader, scenario, prefix_);
  modelName_ = reader.declared().text(prefix_ + "cell.model");
  program_ = compileCell(model_, scheme, Surroundings::Tissue);
  steadyProgram_ =
      scheme == Scheme::RushLarsen ? program_ : compileCell(model_, Scheme::RushLarsen, Surroundings::Tissue);
  declareCellConstants(reader, model_, program_, prefix_);
}

std::vector<double> CellType::constants(const Parameters& parameters) const {
  return constantsOf(model_, parameters, prefix_);
}

double CellType::suggested(const std::string& annotation, double otherwise) const {
  const double value = model_.annotations.number(annotation, otherwise);
  return value > 0 ? value : otherwise;
}

Beat CellType::beat(std::span<const double> constants) const {
  return recordBeat(steadyProgram_, constants, model_.initialState(),
                    std::clamp(suggested("sheet_dt", 0.02), 0.005, 0.05));
}

double CellType::stiffness(std::span<const double> constants) const {
  return stiffnessOf(steadyProgram_, constants, beat(constants));
}

void CellType::declareDiastole(ParameterReader& reader) const {
  reader.declare({"tissue.diastole", "Starting diastole", "ms", suggested("spiral_diastole", 40), 1, 1000,
                  "The rest between the arms of the spiral that a run starts with."});
}

TravellingBeat CellType::travellingBeat(const Parameters& parameters) const {
  const double lengthScale = std::sqrt(parameters.number("tissue.diffusion") / CablePlan::diffusion);
  const std::vector<double> values = constants(parameters);
  CablePlan plan{.spacing = std::clamp(parameters.number("tissue.dx") / lengthScale, 0.2, 0.5),
                 .diastole = parameters.number("tissue.diastole")};
  const double stable = 1.9 / (4 * CablePlan::diffusion / (plan.spacing * plan.spacing) + stiffness(values));
  plan.step = std::max(0.001, std::min({suggested("sheet_dt", 0.02), 0.1, stable}));
  std::optional<TravellingBeat> wave = paceCable(steadyProgram_, values, model_.initialState(), plan);
  if (!wave) {
    throw RunError(
        "No train of waves gets through these cells, so no spiral can be laid out. Check the cell's "
        "constants, or set tissue.start to rest.");
  }
  wave->speed *= lengthScale;
  return *wave;
}

double RememberedStiffness::of(const CellType& cells, const std::vector<double>& constants) {
  if (constants_ != constants) stiffness_ = cells.stiffness(constants);
  constants_ = constants;
  return stiffness_;
}

}  // namespace rotorlab
