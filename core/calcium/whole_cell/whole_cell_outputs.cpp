#include <fmt/core.h>

#include <numeric>

#include "core/calcium/whole_cell/whole_cell.h"
#include "core/geometry/vectors.h"
#include "core/simulation/record_table.h"
#include "core/simulation/solid_box.h"

namespace rotorlab {
namespace {

auto cellProgressTable() {
  return recordTable("progress", {"tick", "probe_unit", "peak_mean_Ca_uM"},
                     [](auto& row) { return std::tie(row.tick, row.probe, row.peakMean); });
}

/// One quantity of the state, as it is laid out in files: on the voxels or on the units, x fastest.
struct SavedQuantity {
  std::string name;
  std::string unit;
  NodeIndex size;
  std::vector<std::size_t> places;

  std::vector<double> valuesIn(const std::vector<double>& state) const {
    std::vector<double> values(places.size());
    std::ranges::transform(places, values.begin(), [&](std::size_t place) { return state[place]; });
    return values;
  }
};

SavedQuantity quantityOfVoxels(const UnitLattice& lattice, std::size_t quantity) {
  constexpr std::array names = {"Ca",        "CaATP",          "CaDye",          "CaEGTA",
                                "SR",        "CaTroponinFast", "CaTroponinSlow", "CaCaM",
                                "CaSRSites", "CaMyosin",       "MgMyosin"};
  SavedQuantity saved{names.at(quantity), "µM", lattice.voxels(), {}};
  forEachNodeOf({saved.size.x, saved.size.y, 1, "", saved.size.z}, [&](glm::ivec3 at, std::size_t /*voxel*/) {
    saved.places.push_back(lattice.placeOfVoxel(quantity, nodeOf(at)));
  });
  return saved;
}

std::vector<SavedQuantity> savedQuantities(const UnitLattice& lattice) {
  using namespace unit_array;
  constexpr std::array ofSpace = {"Ca", "CaATP", "CaDye", "CaEGTA", "CaWeakSites", "CaStrongSites"};
  constexpr std::array ofUnit = {"junctional_total",       "receptors/closed_free", "receptors/open_free",
                                 "receptors/closed_bound", "receptors/open_bound",  "receptors/clock"};
  std::vector<SavedQuantity> all;
  all.reserve(count);
  for (std::size_t quantity = 0; quantity < perVoxel; ++quantity)
    all.push_back(quantityOfVoxels(lattice, quantity));
  for (std::size_t array = cleft; array < count; ++array) {
    const char* space = array < submembrane ? "cleft" : "submembrane";
    SavedQuantity& saved = all.emplace_back(SavedQuantity{
        array < junctionalTotal ? fmt::format("{}/{}", space, ofSpace.at((array - cleft) % perSpace))
                                : ofUnit.at(array - junctionalTotal),
        array <= junctionalTotal ? "µM" : "",
        {lattice.units.nx, lattice.units.ny, lattice.units.nz},
        std::vector<std::size_t>(lattice.unitCount())});
    std::iota(saved.places.begin(), saved.places.end(), lattice.placeOf(array, 0));
  }
  return all;
}

}  // namespace

Snapshot WholeCell::save() {
  Snapshot snapshot;
  const std::vector<double> state = solver_->state();
  for (const SavedQuantity& saved : savedQuantities(lattice())) {
    const glm::vec<3, std::size_t> size(vectorOf(saved.size));
    snapshot.put("state/" + saved.name, saved.valuesIn(state),
                 {.unit = saved.unit, .shape = {size.z, size.y, size.x}});
  }
  cellProgressTable().put(snapshot, std::vector{progress_});
  scan_.save(snapshot);
  waveTimer_.save(snapshot);
  return snapshot;
}

void WholeCell::restore(const Snapshot& snapshot) {
  std::vector<double> state(unit_array::count * lattice().unitCount());
  for (const SavedQuantity& saved : savedQuantities(lattice())) {
    const std::vector<double> values = snapshot.get<double>("state/" + saved.name);
    for (std::size_t i = 0; i < saved.places.size(); ++i) state[saved.places[i]] = values.at(i);
  }
  solver_->load(state);
  progress_ = cellProgressTable().get<Progress>(snapshot).at(0);
  scan_.restore(snapshot);
  waveTimer_.restore(snapshot);
  sendSampledPlaces();
}

OutputData WholeCell::output(const OutputSpec& spec, std::size_t index) {
  return makeOutput(
      spec, [&](const GridOutput& grid) { return scene(grid, index); },
      [&](const PlotOutput&) { return scan_.plot(index, chartSpanOf(problem_->description())); },
      [&](const SummaryOutput&) { return scan_.sparkResults(); },
      [&](const TablesOutput&) { return scan_.tables(std::vector(scan_.points().size(), true)); },
      [&](const ArraysOutput&) { return cubes(); });
}

GridField WholeCell::scene(const GridOutput& output, std::size_t index) {
  using namespace unit_array;
  if (!solid_) {
    Solid box = solidBox(output.grid);
    // A long, flat cell would be lost in a view that left room for it to stand upright.
    box.radius = std::min(box.radius, std::max(0.65 * box.radius, 2 * output.grid.farCorner().z));
    solid_ = std::make_shared<Solid>(std::move(box));
  }
  const std::array<ShownArray, 4> shown = {
      {{ofVoxel(Free, 0)}, {ofVoxel(network, 0)}, {cleft, false}, {ofVoxel(Dye, 0), true, 1 / restingDye()}}};
  const double speed = waveTimer_.speed();
  return {{solver_->field(shown.at(index)),
           output.fields.at(index),
           {.markers = {{Marker::Shape::Target, lattice().cleftOf(progress_.probe), 0, 1, "Probe"}},
            .trails = {{{scan_.points().front(), scan_.points().back()}, neutralColour, false}},
            .caption = std::isnan(speed) ? "" : fmt::format("wave at {:.0f} µm/s", speed)}},
          solid_};
}

/// The voxels' own values, which the fields have only as interpolated along x.
Cubes WholeCell::cubes() {
  const std::vector<double> state = solver_->state();
  Cubes result{.spacing = UnitLattice::voxelSize, .extension = ".vti", .name = "voxels", .lengthUnit = "µm"};
  for (const std::size_t quantity :
       {std::size_t{unit_array::Free}, unit_array::network, std::size_t{unit_array::Dye}}) {
    const SavedQuantity saved = quantityOfVoxels(lattice(), quantity);
    result.arrays.push_back({saved.name + "_uM", saved.size, saved.valuesIn(state)});
  }
  return result;
}

Statistics WholeCell::statistics() const {
  Statistics result = solver_->statistics();
  result.nodes = lattice().unitCount();
  result.updates = static_cast<double>(progress_.tick) * stepsPerTick_ * static_cast<double>(result.nodes);
  result.results = {{"dt_ms", clock().timeAt(1) / stepsPerTick_},
                    {"peak_mean_Ca_uM", progress_.peakMean},
                    {"wave_speed_um_per_s", waveTimer_.speed()}};
  return result;
}

}  // namespace rotorlab
