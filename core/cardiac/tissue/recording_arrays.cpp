#include "core/cardiac/tissue/recording_arrays.h"

#include "core/cardiac/measure/pseudo_ecg.h"
#include "core/geometry/vectors.h"

#include <fmt/core.h>
#include <algorithm>

namespace rotorlab {

void RecordingArrays::place() {
  const Coupling& coupling = tissue().coupling();
  nodes_.clear();
  readers_.clear();
  for (const auto& [name, position] : plan().probes) {
    const auto node =
        static_cast<std::size_t>(coupling.regions()->nearestNode(position, node_code::conducts));
    const double miss = glm::distance(vectorOf(position), vectorOf(domain().positionOf(node)));
    if (miss > 1.5 * grid().spacing)
      notifyOnce("probe", fmt::format("The probe {} lies in scar or outside the tissue, so it is moved "
                                      "{:.3g} mm. probes.csv has the place of each at the end.",
                                      name, miss));
    nodes_.push_back(node);
  }
  for (std::size_t index = 0; index < plan().electrodes.size(); ++index) {
    const auto& [name, position] = plan().electrodes[index];
    if (!isClearOfTissue(domain(), position))
      notifyOnce("electrode", fmt::format("The electrode {} lies within one node spacing ({:.3g} mm) of the "
                                          "tissue, where the grid cannot resolve its signal. Others may too.",
                                          name, grid().spacing));
    recorder_->setLead(Sample::electrodeCount + index, leadWeightsOf(coupling, position));
  }
}

VariableReader* RecordingArrays::readerAt(std::size_t node) {
  const Label label = tissue().coupling().regions()->cellAt(node);
  if (label == 0 || !setup_->haveSameModel(label, label::tissue)) return nullptr;
  const TissueRegion& region = setup_->regions.at(label);
  const auto [entry, isNew] = readers_.try_emplace(node, region.cells->model(), plan().variables);
  if (isNew) {
    std::vector<double> constants = constants_->at(label);
    for (const auto& [constant, factor] : region.varied) constants[constant] *= factor->values[node];
    entry->second.setConstants(constants);
  }
  return &entry->second;
}

void RecordingArrays::recordProbes(std::vector<double>& values) {
  if (plan().variables == std::vector<std::string>{"Vm"}) {
    const std::shared_ptr<const Field> potential = tissue().array(tissue_array::potential);
    for (const std::size_t node : nodes_) values.push_back(potential->values()[node]);
    return;
  }
  const std::set<std::size_t> distinct(nodes_.begin(), nodes_.end());
  const std::vector<std::size_t> sorted(distinct.begin(), distinct.end());
  const TissueSolver::NodeValues arrays = readNodes_(sorted);
  const CellModel& model = setup_->mainCells().model();
  std::vector<double> states(model.states.size());
  for (const std::size_t node : nodes_) {
    const auto at = static_cast<std::size_t>(std::ranges::lower_bound(sorted, node) - sorted.begin());
    const double potential = arrays[tissue_array::potential][at];
    states[0] = model.potential.fromMillivolts(potential);
    for (std::size_t state = 1; state < states.size(); ++state)
      states[state] = arrays[tissue_array::ofCellState(state)][at];
    if (VariableReader* reader = readerAt(node)) {
      std::ranges::copy(reader->read(states), std::back_inserter(values));
      continue;
    }
    notifyOnce("model", "A probe in a region with another cell model than the main one records only Vm.");
    for (const std::string& variable : plan().variables) values.push_back(variable == "Vm" ? potential : NAN);
  }
}

void RecordingArrays::record(Tick /*tick*/, const Observation& observation, Sample& sample) {
  if (!readsArrays()) return;
  if (std::exchange(placesAreStale_, false)) place();
  std::vector<double>& values = sample.ofArrays;
  if (!nodes_.empty()) recordProbes(values);
  if (plan().electrodes.empty()) return;
  const std::size_t first = values.size();
  const std::shared_ptr<const Field> potential = tissue().array(tissue_array::potential);
  for (std::size_t index = 0; index < plan().electrodes.size(); ++index)
    values.push_back(recorder_->readLead(Sample::electrodeCount + index, *potential,
                                         static_cast<float>(observation.potentials[0])));
  for (const auto& [plus, minus] : plan().pairs)
    values.push_back(values[first + plus] - values[first + minus]);
}

void RecordingArrays::drawInto(Overlay& overlay) const {
  constexpr std::size_t mostNamed = 16;
  for (const auto* places : {&plan().probes, &plan().electrodes}) {
    for (const auto& [name, position] : *places)
      overlay.markers.push_back({Marker::Shape::Target, position, 0,
                                 places == &plan().probes ? neutralColour : accentColour,
                                 places->size() <= mostNamed ? name : ""});
  }
}

void RecordingArrays::addTables(std::vector<DataTable>& tables) {
  const auto tableOf = [](const char* name, std::size_t count, const auto& positionOf) {
    DataTable table{name, {{"number"}, {"x_mm"}, {"y_mm"}, {"z_mm"}}, Series(4)};
    for (std::size_t index = 0; index < count; ++index) {
      const Point position = positionOf(index);
      table.rows.addRow({static_cast<double>(index + 1), position.x, position.y, position.z});
    }
    return table;
  };
  if (!nodes_.empty())
    tables.push_back(tableOf("probes", nodes_.size(),
                             [&](std::size_t index) { return domain().positionOf(nodes_[index]); }));
  if (!plan().electrodes.empty())
    tables.push_back(tableOf("electrodes", plan().electrodes.size(),
                             [&](std::size_t index) { return plan().electrodes[index].position; }));
}

}  // namespace rotorlab
