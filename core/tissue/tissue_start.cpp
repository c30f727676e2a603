#include "core/tissue/tissue_start.h"

#include <cmath>
#include <glm/glm.hpp>
#include <numbers>

namespace rotorlab {
namespace {

/// Where a point lies in the plane across the filament, seen from the filament.
glm::dvec2 acrossFilament(const std::string& start, glm::dvec3 offset, glm::dvec3 extent) {
  if (start == "scroll-x") return {offset.y, offset.z};
  if (start == "scroll-y") return {offset.z, offset.x};
  if (start == "scroll-z") return {offset.x, offset.y};
  return {std::hypot(offset.x, offset.y) - 0.3 * std::min(extent.x, extent.y), offset.z};
}

}  // namespace

void putAtRest(TissueState& state, std::size_t node, const CellModel& model) {
  state.arrays[TissueState::potential][node] = state.arrays[TissueState::lag][node] =
      model.potential.toMillivolts(model.states[0].value);
  state.arrays[TissueState::activation][node] = std::nan("");
  for (std::size_t index = 1; TissueState::ofCellState(index) < state.arrays.size(); ++index) {
    state.arrays[TissueState::ofCellState(index)][node] =
        index < model.states.size() ? model.states[index].value : 0;
  }
}

TissueState restingState(const TissueSetup& setup, const Coupling& coupling) {
  const std::vector<std::uint8_t>& regions = coupling.regions();
  TissueState state{
      std::vector(TissueState::ofCellState(setup.mostStates()), std::vector<double>(regions.size()))};
#pragma omp parallel for
  for (std::size_t node = 0; node < regions.size(); ++node) {
    putAtRest(state, node, setup.cells.at(std::max(regions[node], label::tissue)).model());
  }
  return state;
}

TissueState startingState(const TissueSetup& setup, const Coupling& coupling, const Parameters& parameters) {
  TissueState state = restingState(setup, coupling);
  const std::string& start = parameters.text("tissue.start");
  if (start == "rest") return state;

  const CellType& main = setup.cells.at(label::tissue);
  const TravellingBeat wave = main.travellingBeat(parameters);
  const Grid& grid = setup.anatomy->grid;
  const glm::dvec3 extent = (glm::dvec3(grid.nx, grid.ny, grid.nz) - 1.0) * grid.spacing;
  // Between the lengths along and across the fibres, which may run any way.
  const double wavelength =
      std::max(wave.length() / std::pow(parameters.number("tissue.anisotropy"), 0.25), grid.spacing);
  const double lag = parameters.number("front.lag");
  const auto millivoltsOf = [&](std::size_t sample) {
    return main.model().potential.toMillivolts(wave.beat.states[sample][0]);
  };
  for (std::size_t node = 0; node < coupling.regions().size(); ++node) {
    const std::uint8_t region = coupling.regions()[node];
    if (region == 0 || !setup.hasMainModel(region)) continue;
    const Point point = grid.positionOf(setup.anatomy->indexOf(node));
    const glm::dvec2 place =
        acrossFilament(start, glm::dvec3(point.x, point.y, point.z) - extent / 2.0, extent);
    const std::size_t sample = wave.sampleAt(std::atan2(place.y, place.x) / (2 * std::numbers::pi) -
                                             glm::length(place) / wavelength);
    state.arrays[TissueState::potential][node] = millivoltsOf(sample);
    state.arrays[TissueState::lag][node] = millivoltsOf(wave.sampleBefore(sample, lag));
    for (std::size_t index = 1; index < main.model().states.size(); ++index) {
      state.arrays[TissueState::ofCellState(index)][node] = wave.beat.states[sample][index];
    }
  }
  return state;
}

}  // namespace rotorlab
