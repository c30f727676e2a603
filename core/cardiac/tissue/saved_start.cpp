#include "core/cardiac/tissue/saved_start.h"

#include "core/cardiac/tissue/tissue.h"
#include "core/cardiac/tissue/tissue_start.h"
#include "core/simulation/linked_files.h"

#include <fmt/core.h>
#include <algorithm>

namespace rotorlab {

namespace {

constexpr const char* savedStartKey = "tissue.start_from";

void checkFit(const Snapshot& saved, const TissueSetup& setup, const std::string& file) {
  const Domain& domain = *setup.domain;
  if (!saved.contains("state/labels"))
    throw InputError(
        file, "this checkpoint is not of cardiac tissue. For a single cell's state.csv, use cell.state.");
  const std::vector<Label> labels = saved.get<Label>("state/labels");
  const auto isAlike = [](Label first, Label second) {
    return (first == label::outside) == (second == label::outside);
  };
  const std::size_t nodes = saved.arrays().at("state/Vm").size();
  if (nodes != domain.nodeCount() || !std::ranges::equal(labels, domain.labels, isAlike))
    throw InputError(
        file, fmt::format(
                  "this checkpoint is of another shape or spacing: it has {} nodes, and this tissue has {}.",
                  nodes, domain.nodeCount()));
  for (const auto& entry : setup.regions) {
    if (std::ranges::count(domain.labels, entry.first) == 0) continue;
    for (std::size_t state = 1; state < entry.second.cells->model().states.size(); ++state) {
      const std::string name = datasetOfArray(setup, tissue_array::ofCellState(state));
      if (!saved.contains(name))
        throw InputError(file, fmt::format("this checkpoint is of another cell model: it has no {}.", name));
    }
  }
}

}  // namespace

void declareSavedStart(ParameterReader& reader) {
  if (reader.peek(savedStartKey).ends_with(".csv"))
    throw InputError(
        reader.originOf(savedStartKey),
        "tissue.start_from takes a tissue's checkpoint.h5. For a single cell's state.csv, use cell.state.");
  reader.declare({.key = savedStartKey,
                  .label = "Start from",
                  .initial = "none",
                  .help = "A checkpoint of the same shape and cell model. The cells "
                          "start in its states, at time 0, in place of tissue.start.",
                  .choices = {"none"},
                  .fileExtensions = {".h5"}});
}

void readSavedStart(ParameterReader& reader, Scenario& scenario, TissueSetup& setup,
                    const ShapeReaders& readers) {
  const std::string file = reader.declared().text(savedStartKey);
  if (file == "none") return;
  auto saved = std::make_shared<Snapshot>(readers.checkpoint(locateFile(reader, scenario, savedStartKey)));
  checkFit(*saved, setup, file);
  if (saved->get<Label>("state/labels") != setup.domain->labels)
    scenario.notices.push_back(fmt::format(
        "The run of {} had other regions, or paint. This one has its own, and takes only the cells' states.",
        file));
  if (setup.network)
    scenario.notices.emplace_back(
        "The conduction system starts at rest, whatever its state in the checkpoint.");
  setup.savedStart = saved;
}

void writeSavedStart(const TissueSetup& setup, const RegionMap& regions, TissueSolver& solver) {
  for (std::size_t array = 0; array < tissue_array::ofCellState(setup.mostStates()); ++array) {
    const std::string name = datasetOfArray(setup, array);
    const bool isSaved = array != tissue_array::activation && setup.savedStart->contains(name);
    solver.write(array, isSaved
                            ? carriedOver(setup, regions, regions, array, setup.savedStart->get<double>(name))
                            : restingArray(setup, regions, array));
  }
}

}  // namespace rotorlab
