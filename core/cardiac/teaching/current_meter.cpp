#include "core/cardiac/teaching/current_meter.h"

#include <fmt/core.h>
#include <algorithm>
#include "core/cardiac/cell/known_currents.h"

namespace rotorlab {

std::vector<std::size_t> CurrentMeter::measuredCurrentsOf(const CellModel& model) {
  constexpr std::size_t most = 6;
  std::vector<std::size_t> all = drugsInOrder(model);
  const auto isUnknown = [&](std::size_t index) { return knownCurrentOf(model.constants[index]) == nullptr; };
  if (!std::ranges::all_of(all, isUnknown)) std::erase_if(all, isUnknown);
  all.resize(std::min(all.size(), most));
  return all;
}

void CurrentMeter::declare(ParameterReader& reader) {
  reader.declare(measurementSwitch(key, "Ionic currents",
                                   "The main currents at the first probe, or else at the centre."));
}

std::vector<ColumnInfo> CurrentMeter::columnsOf(const CellModel& model) {
  std::vector<ColumnInfo> columns;
  for (const std::size_t index : measuredCurrentsOf(model)) {
    const CellVariable& factor = model.constants[index];
    const KnownCurrent* known = knownCurrentOf(factor);
    const int divisor = known == nullptr ? 1 : known->chartDivisor;
    const std::string label = known == nullptr ? currentNameOf(factor)
                                               : fmt::format("{} ({})", known->label, currentNameOf(factor));
    columns.push_back({.key = factor.name.substr(factor.name.find('.') + 1) + "_uA_per_uF",
                       .label = divisor > 1 ? fmt::format("{} ÷ {}", label, divisor) : label,
                       .chart = "Currents (µA/µF)",
                       .colour = static_cast<int>(columns.size() + (columns.empty() ? 0 : 1)),
                       .isOptional = true,
                       .chartTitle = "Currents (µA/µF; inward is down)",
                       .needs = key,
                       .chartFactor = 1.0 / divisor});
  }
  return columns;
}

void CurrentMeter::update(const Parameters& parameters) {
  isOn_ = parameters.text(key) == "on";
  rates_.clear();
}

void CurrentMeter::prepareFor(std::size_t node, Label region) {
  if (std::exchange(preparedFor_, {node, region}) == std::pair(node, region) && !rates_.empty()) return;
  const TissueRegion& own = setup_->regions.at(region);
  const CellModel& model = own.cells->model();
  std::vector<double> constants = constants_->at(region);
  for (const auto& [constant, factor] : own.varied) constants[constant] *= factor->values[node];
  rates_.clear();
  const auto add = [&](const std::vector<double>& values) {
    Evaluator& rate = rates_.emplace_back(model.graph, std::vector{model.rates[0]});
    rate.setUniforms(values, 0);
    rate.input(Op::Open)[0] = 1;
  };
  for (const std::size_t index : measuredCurrentsOf(model)) {
    std::vector<double> blocked = constants;
    blocked[index] = 0;
    add(blocked);
  }
  add(constants);
}

void CurrentMeter::record(Tick /*tick*/, const Observation& /*observation*/, Sample& sample) {
  if (!isOn_) return;
  const std::size_t node = probes_->mainNode();
  const Label region = tissue().coupling().regions()->cellAt(node);
  if (region == 0 || !setup_->haveSameModel(region, label::tissue)) {
    notifyOnce(
        "model",
        "The currents are those of the main cell model, so none are measured in a region that has another.");
    return;
  }
  prepareFor(node, region);
  const CellModel& model = setup_->regions.at(region).cells->model();
  for (std::size_t state = 0; state < model.states.size(); ++state) {
    const double value =
        state == 0 ? model.potential.fromMillivolts(tissue().array(tissue_array::potential)->at(node))
                   : tissue().array(tissue_array::ofCellState(state))->at(node);
    for (Evaluator& rate : rates_) rate.input(Op::State, state)[0] = value;
  }
  for (Evaluator& rate : rates_) rate.run();
  for (std::size_t current = 0; current + 1 < rates_.size(); ++current)
    sample.currents.push_back(model.potential.factor *
                              (rates_[current].output(0)[0] - rates_.back().output(0)[0]));
}

}  // namespace rotorlab
