#include "core/cardiac/teaching/refractory_map.h"

#include <algorithm>
#include <numbers>
#include "core/geometry/vectors.h"

namespace rotorlab {

namespace {

/// The refractory map of a sheet, read at any place in units of nodes.
struct SheetReader {
  const Domain* domain;
  std::span<const float> values;

  /// NaN outside the tissue.
  float at(glm::dvec2 place) const {
    const NodeIndex index{static_cast<int>(std::lround(place.x)), static_cast<int>(std::lround(place.y))};
    const std::int32_t node = domain->grid.contains(index) ? domain->nodeAt(index) : -1;
    return node < 0 ? NAN : values[static_cast<std::size_t>(node)];
  }

  /// Whether one wave's back, and nothing else, crosses the circles round a place.
  bool hasPlainBackAt(glm::dvec2 place, double radius) const {
    constexpr int points = 16;
    for (const double reach : {0.5 * radius, radius}) {
      std::array<float, points> round{};
      for (int i = 0; i < points; ++i) {
        const double angle = 2 * std::numbers::pi * i / points;
        round.at(static_cast<std::size_t>(i)) =
            at(place + reach * glm::dvec2(std::cos(angle), std::sin(angle)));
      }
      int changes = 0;
      for (std::size_t i = 0; i < round.size(); ++i)
        changes += (round.at(i) > 0) != (round.at((i + 1) % round.size()) > 0) ? 1 : 0;
      const auto ready = std::ranges::count_if(round, [](float value) { return value <= 0; });
      const auto refractory = std::ranges::count_if(round, [](float value) { return value > 0; });
      if (ready + refractory < points || changes != 2 || std::min(ready, refractory) < points / 3)
        return false;
    }
    return true;
  }
};

}  // namespace

std::shared_ptr<const Field> refractoryMap(MeasuredTissue& tissue, RegionExcitability& excitability) {
  constexpr float excited = -40;
  const RegionMap& regions = *tissue.coupling().regions();
  const std::shared_ptr<const Field> potentials = tissue.array(tissue_array::potential);
  const std::span<const float> potential = potentials->values();
  std::vector<float> map(potential.size(), NAN);
  for (const auto& entry : regions.cellCounts()) {
    const Label region = entry.first;
    Excitability& cells = excitability.of(region);
    const bool hasGate = excitability.hasStatesOf(region) && !std::isnan(cells.endOfAbsolute());
    const std::shared_ptr<const Field> gates =
        hasGate ? tissue.array(tissue_array::ofCellState(cells.gate())) : potentials;
    const std::span<const float> gate = gates->values();
    const auto level =
        hasGate ? excited : static_cast<float>(std::fmin(cells.shape().repolarised(), excited));
    // Readiness is linear in the gate.
    const auto offset = static_cast<float>(hasGate ? cells.readiness(0) : 1);
    const auto slope = static_cast<float>(hasGate ? cells.readiness(1) - offset : 0);
    for (std::size_t node = 0; node < map.size(); ++node) {
      if (regions.cellAt(node) != region || !regions.isTissue(node)) continue;
      map[node] = std::max((potential[node] - level) / 50, -(offset + slope * gate[node]));
    }
  }
  return std::make_shared<HostField>(std::move(map));
}

std::optional<StimulusSpot> placeForReentry(MeasuredTissue& tissue, const Field& refractory, double radius) {
  const Domain& domain = tissue.coupling().domain();
  const Grid& grid = domain.grid;
  const SheetReader sheet{&domain, refractory.values()};
  const std::shared_ptr<const Field> potential = tissue.array(tissue_array::potential);
  const std::shared_ptr<const Field> lagging = tissue.array(tissue_array::lag);
  const std::span<const float> now = potential->values();
  const std::span<const float> before = lagging->values();
  // Nearer to an edge, the ends of the new wave would leave the sheet before they had turned.
  const double reach = radius / grid.spacing;
  const int margin = std::max(std::min(grid.nx, grid.ny) * 3 / 10, static_cast<int>(1.75 * reach));
  const glm::dvec2 middle(0.5 * grid.nx, 0.5 * grid.ny);
  std::optional<glm::dvec2> best;
  for (int y = margin; y < grid.ny - margin; ++y) {
    for (int x = margin; x < grid.nx - margin; ++x) {
      const glm::dvec2 place(x, y);
      if (!(sheet.at(place) <= 0) || (best && glm::distance(place, middle) >= glm::distance(*best, middle)))
        continue;
      const bool isOnEdge = std::ranges::any_of(std::array<glm::dvec2, 4>{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}},
                                                [&](glm::dvec2 way) { return sheet.at(place + way) > 0; });
      const auto node = static_cast<std::size_t>(domain.nodeAt({x, y}));
      if (isOnEdge && now[node] <= before[node] + 0.5F && sheet.hasPlainBackAt(place, reach)) best = place;
    }
  }
  if (!best) return std::nullopt;
  const auto tidy = [](double length) { return std::round(100 * length) / 100; };
  const Point place = grid.positionOf({static_cast<int>(best->x), static_cast<int>(best->y)});
  return StimulusSpot{{tidy(place.x), tidy(place.y)}, tidy(radius)};
}

}  // namespace rotorlab
