#include <fmt/core.h>

#include <algorithm>

#include "core/cardiac/tissue/tissue.h"
#include "core/cardiac/tissue/tissue_start.h"

namespace rotorlab {

namespace {

/// A box has the shape of its grid. Other solids list their nodes in the order of the grid.
std::vector<std::size_t> shapeOfGrid(const Grid& grid) {
  std::vector<std::size_t> shape;
  for (const int nodes : {grid.nz, grid.ny, grid.nx}) {
    if (nodes > 1 || !shape.empty()) shape.push_back(static_cast<std::size_t>(nodes));
  }
  return shape;
}

std::string unitOfArray(const TissueSetup& setup, std::size_t array) {
  if (array <= tissue_array::activation) return array == tissue_array::activation ? "ms" : "mV";
  const std::vector<CellVariable>& states = setup.mainCells().model().states;
  const std::size_t state = tissue_array::cellStateIn(array);
  return state < states.size() ? states[state].unit : "";
}

/// Throws InputError unless painting could have made them of the domain's labels.
std::vector<Label> labelsIn(const Snapshot& snapshot, const std::string& name, const TissueSetup& setup) {
  std::vector<Label> labels = snapshot.get<Label>(name);
  const auto fits = [&](Label saved, Label own) {
    return saved == own || (isLiving(own) && (saved == label::scar || setup.regions.contains(saved)));
  };
  if (!std::ranges::equal(labels, setup.domain->labels, fits))
    throw InputError(
        "The checkpoint's regions do not fit this tissue. Go on with the shape's file as it was when the "
        "checkpoint was made.");
  return labels;
}

/// For going back, only the sites that paint has changed are kept. All the labels would take longer than the
/// states.
void putPaint(Snapshot& snapshot, const std::vector<Label>& labels, const Domain& domain) {
  std::vector<std::uint32_t> sites;
  std::vector<Label> paint;
  const std::size_t searched = labels == domain.labels ? 0 : labels.size();
  for (std::size_t site = 0; site < searched; ++site) {
    if (labels[site] == domain.labels[site]) continue;
    sites.push_back(static_cast<std::uint32_t>(site));
    paint.push_back(labels[site]);
  }
  snapshot.put("paint/sites", std::move(sites));
  snapshot.put("paint/labels", std::move(paint));
}

std::vector<Label> paintedIn(const Snapshot& snapshot, const Domain& domain) {
  std::vector<Label> labels = domain.labels;
  const std::vector<std::uint32_t> sites = snapshot.get<std::uint32_t>("paint/sites");
  const std::vector<Label> paint = snapshot.get<Label>("paint/labels");
  for (std::size_t i = 0; i < sites.size(); ++i) labels.at(sites[i]) = paint.at(i);
  return labels;
}

}  // namespace

std::string datasetOfArray(const TissueSetup& setup, std::size_t array) {
  // Whether activations are measured must not change the checksum of the state.
  if (array <= tissue_array::activation) return std::array{"state/lag", "state/Vm", "activation"}.at(array);
  const std::vector<CellVariable>& states = setup.mainCells().model().states;
  const std::size_t state = tissue_array::cellStateIn(array);
  return state < states.size() ? "state/cell/" + states[state].name : fmt::format("state/further/{}", state);
}

Snapshot Tissue::snapshot(bool mayHold) {
  const std::vector<std::size_t> shape =
      domain().mesh ? std::vector<std::size_t>() : shapeOfGrid(domain().grid);
  Snapshot snapshot;
  for (std::size_t index = 0; index < arrayCount(); ++index) {
    if (index == tissue_array::activation && !settings_.needsActivations) continue;
    if (auto held = mayHold ? solver_->hold(index) : nullptr) {
      snapshot.hold(datasetOfArray(setup(), index), std::move(held));
      continue;
    }
    // This puts the nodes without a cell at rest, whatever a solver has left in them.
    snapshot.put(datasetOfArray(setup(), index),
                 carriedOver(setup(), regions(), regions(), index, solver_->read(index)),
                 {.unit = unitOfArray(setup(), index),
                  .shape = domain().isBox() ? shape : std::vector<std::size_t>()});
  }
  if (mayHold) {
    putPaint(snapshot, labels_, domain());
  } else {
    snapshot.put("state/labels", labels_, {.shape = shape});
  }
  // The states belong to these labels, and the paint since then is still to be applied to them.
  if (painted() != coupling_.regions()) snapshot.put("coupled_labels", regions().labels(), {.shape = shape});
  snapshot.put("blocked_nodes", blocked_);
  snapshot.put("tick", std::vector{tick_});
  stimuli_.save(snapshot, domain());
  speedError_.save(snapshot);
  if (conduction_) conduction_->save(snapshot);
  for (const Instrument* instrument : instruments_.all) instrument->save(snapshot);
  return snapshot;
}

void Tissue::restore(const Snapshot& snapshot) {
  std::vector<Label> labels = snapshot.contains("paint/sites") ? paintedIn(snapshot, domain())
                                                               : labelsIn(snapshot, "state/labels", setup());
  std::vector<std::int32_t> blocked = snapshot.get<std::int32_t>("blocked_nodes");
  if (labels != labels_ || blocked != blocked_) painted_.reset();
  labels_ = std::move(labels);
  blocked_ = std::move(blocked);
  const std::shared_ptr<const RegionMap> coupled =
      snapshot.contains("coupled_labels") ? regionsWith(labelsIn(snapshot, "coupled_labels", setup()))
                                          : painted();
  if (coupled != coupling_.regions() || rules_ != coupling_.rules()) couple({coupled, rules_});
  for (std::size_t index = 0; index < arrayCount(); ++index) {
    const std::string name = datasetOfArray(setup(), index);
    if (const HeldArray* held = snapshot.held(name)) {
      solver_->takeBack(index, *held);
    } else if (index != tissue_array::activation || snapshot.contains(name)) {
      solver_->write(index, snapshot.get<double>(name));
    }
  }
  tick_ = snapshot.get<Tick>("tick").at(0);
  stimuli_.restore(snapshot, domain());
  speedError_.restore(snapshot);
  if (conduction_) conduction_->restore(snapshot);
  for (Instrument* instrument : instruments_.all) instrument->restore(snapshot);
  sampledNodesAreStale_ = true;
}

}  // namespace rotorlab
