#include "core/cardiac/tissue/tissue_start.h"

#include <cmath>
#include <numbers>

#include "core/cardiac/tissue/saved_start.h"
#include "core/geometry/vectors.h"
#include "core/support/text.h"

namespace rotorlab {

namespace {

/// Empty if a checkpoint takes its place.
std::string startOf(const Parameters& parameters) {
  const bool isSaved =
      parameters.contains("tissue.start_from") && parameters.text("tissue.start_from") != "none";
  return isSaved ? "" : parameters.text("tissue.start");
}

double inTissueUnits(const CellModel& model, std::size_t state, double value) {
  return state == 0 ? model.potential.toMillivolts(value) : value;
}

/// The value that the nodes of one region have in an array, at rest.
struct RestingValue {
  double value = 0;
  const SpatialFactor* factor = nullptr;
  bool isState = false;  ///< It changes during a run.

  double at(std::size_t node) const { return factor == nullptr ? value : factor->values[node]; }
};

RestingValue restingValueOf(const TissueRegion& region, std::size_t array) {
  if (array == tissue_array::activation) return {NAN, nullptr, true};
  const CellModel& model = region.cells->model();
  const std::size_t state = tissue_array::cellStateIn(array);
  if (state < model.states.size())
    return {inTissueUnits(model, state, model.states[state].value), nullptr, true};
  if (state >= region.program.next.size()) return {};
  return {1, region.varied[state - model.states.size()].factor.get()};
}

/// By label.
std::vector<RestingValue> restingValuesOf(const TissueSetup& setup, std::size_t array) {
  std::vector<RestingValue> values(setup.regions.rbegin()->first + 1U);
  for (const auto& [label, region] : setup.regions) values[label] = restingValueOf(region, array);
  // A solver may step the nodes without a cell too, and so they need values that stay finite.
  values[label::outside] = {values[label::tissue].value};
  return values;
}

/// The excited bar of Wang et al. 2014, from the left edge, or the longer bar above it that cannot be
/// excited.
GridSelection wangBar(const Grid& grid, bool isBlocked) {
  const int middle = grid.ny / 2 - 1;
  const int right = std::max(0, static_cast<int>((isBlocked ? 0.925 : 0.85) * grid.nx) - 1);
  const auto rows = [&](double share) { return static_cast<int>(std::lround(share * grid.ny)); };
  return isBlocked ? GridSelection::box({0, middle + 1},
                                        {right, std::min(grid.ny - 1, middle + 1 + rows(0.045)), grid.nz - 1})
                   : GridSelection::box({0, std::max(0, middle - rows(0.025))}, {right, middle, grid.nz - 1});
}

/// Gives how many beats ago the front passed a point, which is measured from the middle of the grid.
std::function<double(glm::dvec3)> phaseOfStart(const Grid& grid, const Parameters& parameters,
                                               double wavelength) {
  const std::string& start = parameters.text("tissue.start");
  const double anisotropy = parameters.number("tissue.anisotropy");
  const auto archimedean = [spacing = grid.spacing](glm::dvec2 place, double pitch) {
    return std::atan2(place.y, place.x) / (2 * std::numbers::pi) -
           std::hypot(place.x, place.y) / std::max(pitch, spacing);
  };
  if (start == "wave") return [length = grid.nx * grid.spacing](glm::dvec3 at) { return -at.x / length; };
  if (start == "spiral") {
    const double angle =
        glm::radians(parameters.contains("tissue.fibre_angle") ? parameters.number("tissue.fibre_angle") : 0);
    return [=, cosine = std::cos(angle), sine = std::sin(angle)](glm::dvec3 at) {
      return archimedean({at.x * cosine + at.y * sine, (at.y * cosine - at.x * sine) * std::sqrt(anisotropy)},
                         wavelength);
    };
  }
  // A scroll's pitch is between the wavelengths along and across the fibres, which may run any way.
  const double pitch = wavelength / std::pow(anisotropy, 0.25);
  if (start == "scroll-x") return [=](glm::dvec3 at) { return archimedean({at.y, at.z}, pitch); };
  if (start == "scroll-y") return [=](glm::dvec3 at) { return archimedean({at.z, at.x}, pitch); };
  if (start == "scroll-z") return [=](glm::dvec3 at) { return archimedean({at.x, at.y}, pitch); };
  const double ringRadius = 0.3 * std::min(grid.extent().x, grid.extent().y);
  return [=](glm::dvec3 at) { return archimedean({std::hypot(at.x, at.y) - ringRadius, at.z}, pitch); };
}

/// States of the main cells in the model's units, and which of them each node takes.
struct StartPattern {
  static constexpr std::int32_t atRest = -1;

  std::vector<std::vector<double>> samples;
  std::vector<double> lagging;  ///< The lagging potential of each sample.
  std::vector<std::int32_t> sampleOfNode;
};

StartPattern wangPattern(const TissueSetup& setup) {
  const Domain& domain = *setup.domain;
  const CellModel& model = setup.mainCells().model();
  StartPattern pattern{{{}}, {model.states[0].value}, std::vector(domain.nodeCount(), StartPattern::atRest)};
  for (const CellVariable& state : model.states)
    pattern.samples[0].push_back(state.annotations.number("excited", state.value));
  pattern.samples[0][0] = model.potential.fromMillivolts(-20);
  wangBar(domain.grid, false).forEachNode(domain.grid, [&](std::size_t place) {
    if (const std::int32_t node = domain.nodeAtPlace[place]; node >= 0)
      pattern.sampleOfNode[static_cast<std::size_t>(node)] = 0;
  });
  return pattern;
}

/// Lays one cycle of a train of waves out in space.
StartPattern wavePattern(const TissueSetup& setup, const Parameters& parameters) {
  const Domain& domain = *setup.domain;
  const TravellingBeat wave = setup.mainCells().travellingBeat(parameters);
  StartPattern pattern{wave.beat.states, {}, std::vector<std::int32_t>(domain.nodeCount())};
  for (std::size_t sample = 0; sample < pattern.samples.size(); ++sample)
    pattern.lagging.push_back(pattern.samples[wave.sampleBefore(sample, parameters.number("tips.lag"))][0]);
  const auto phaseAt = phaseOfStart(domain.grid, parameters, wave.length());
  const glm::dvec3 middle = glm::dvec3(lastNodeOf(domain.grid)) / 2.0;
#pragma omp parallel for
  for (std::size_t node = 0; node < domain.nodeCount(); ++node) {
    const glm::dvec3 offset =
        domain.mesh ? vectorOf(domain.positionOf(node)) - vectorOf(domain.bounds().middle())
                    : (glm::dvec3(vectorOf(domain.indexOf(node))) - middle) * domain.grid.spacing;
    pattern.sampleOfNode[node] = static_cast<std::int32_t>(wave.sampleAt(phaseAt(offset)));
  }
  return pattern;
}

}  // namespace

std::vector<double> restingArray(const TissueSetup& setup, const RegionMap& regions, std::size_t array) {
  const std::vector<RestingValue> resting = restingValuesOf(setup, array);
  std::vector<double> values(setup.domain->nodeCount());
  for (std::size_t node = 0; node < values.size(); ++node)
    values[node] = resting[regions.cellAt(node)].at(node);
  return values;
}

std::vector<double> carriedOver(const TissueSetup& setup, const RegionMap& before, const RegionMap& after,
                                std::size_t array, std::vector<double> values,
                                const std::vector<std::size_t>* nodes) {
  const std::vector<RestingValue> resting = restingValuesOf(setup, array);
  for (std::size_t index = 0; index < values.size(); ++index) {
    const std::size_t node = nodes == nullptr ? index : (*nodes)[index];
    const Label was = before.cellAt(node);
    const Label is = after.cellAt(node);
    const bool keeps = resting[is].isState && (was == is || (was != 0 && setup.haveSameModel(was, is)));
    if (!keeps) values[index] = resting[is].at(node);
  }
  return values;
}

std::string declareStart(ParameterReader& reader, const Domain& domain) {
  ParameterSpec spec{
      .key = "tissue.start",
      .label = "Start",
      .initial = "rest",
      .help =
          "At rest; at rest with one stimulus; with a spiral; with one wave along x, which circles a ring; "
          "with the excited and blocked bars of Wang et al. 2014; with a scroll wave round an axis "
          "through the middle; or with a scroll ring round z.",
      .choices = {"rest", "stimulus", "spiral", "wave", "wang-bars", "scroll-x", "scroll-y", "scroll-z",
                  "scroll-ring"}};
  if (domain.mesh) std::erase(spec.choices, "wang-bars");
  return reader.text(spec);
}

std::optional<tissue_action::Stimulate> stimulusAtStart(const RegionMap& regions,
                                                        const Parameters& parameters) {
  if (startOf(parameters) != "stimulus" || regions.tissueCount() == 0) return std::nullopt;
  const Domain& domain = regions.domain();
  const std::vector<std::int32_t> pieces =
      domain.mesh ? connectedPiecesOf(*domain.mesh) : std::vector<std::int32_t>(domain.nodeCount());
  std::vector<std::size_t> sizes(domain.nodeCount());
  for (std::size_t node = 0; node < sizes.size(); ++node)
    sizes[static_cast<std::size_t>(pieces[node])] += regions.isTissue(node) ? 1 : 0;
  const std::ptrdiff_t largest = std::ranges::max_element(sizes) - sizes.begin();
  // Towards the camera, as it stands when a solid is opened.
  const glm::dvec3 front(-0.35, -0.74, 0.57);
  std::pair<double, std::size_t> nearest(-HUGE_VAL, 0);
  for (std::size_t node = 0; node < sizes.size(); ++node) {
    if (regions.isTissue(node) && pieces[node] == largest)
      nearest = std::max(nearest, {glm::dot(vectorOf(domain.positionOf(node)), front), node});
  }
  const Point place = domain.positionOf(nearest.second);
  const double enough = 4 * std::sqrt(parameters.number("tissue.diffusion") / CablePlan::diffusion);
  const double radius = truncateToDigits(
      std::max(3 * domain.grid.spacing, std::min(enough, domain.bounds().longestSide() / 3)), 2);
  return tissue_action::Stimulate{.where = Selection::stroke(domain, place, place, radius),
                                  .radius = radius,
                                  .strength = 50,
                                  .duration = 2};
}

std::vector<std::int32_t> nodesBlockedAtStart(const Domain& domain, const Parameters& parameters) {
  std::vector<std::int32_t> nodes;
  if (startOf(parameters) != "wang-bars") return nodes;
  wangBar(domain.grid, true).forEachNode(domain.grid, [&](std::size_t place) {
    if (domain.nodeAtPlace[place] >= 0) nodes.push_back(domain.nodeAtPlace[place]);
  });
  return nodes;
}

void writeStart(const TissueSetup& setup, const RegionMap& regions, const Parameters& parameters,
                TissueSolver& solver) {
  if (setup.savedStart) {
    writeSavedStart(setup, regions, solver);
    return;
  }
  const std::string& start = parameters.text("tissue.start");
  StartPattern pattern;
  if (start != "rest" && start != "stimulus")
    pattern = start == "wang-bars" ? wangPattern(setup) : wavePattern(setup, parameters);
  for (std::size_t node = 0; node < pattern.sampleOfNode.size(); ++node) {
    const Label region = regions.cellAt(node);
    if (region != label::tissue && (region == 0 || !setup.haveSameModel(region, label::tissue)))
      pattern.sampleOfNode[node] = StartPattern::atRest;
  }
  const CellModel& model = setup.mainCells().model();
  for (std::size_t array = 0; array < tissue_array::ofCellState(setup.mostStates()); ++array) {
    std::vector<double> values = restingArray(setup, regions, array);
    const std::size_t state = tissue_array::cellStateIn(array);
    const bool hasPattern = array != tissue_array::activation && state < model.states.size();
    for (std::size_t node = 0; node < pattern.sampleOfNode.size() && hasPattern; ++node) {
      if (pattern.sampleOfNode[node] == StartPattern::atRest) continue;
      const auto sample = static_cast<std::size_t>(pattern.sampleOfNode[node]);
      values[node] = inTissueUnits(
          model, state,
          array == tissue_array::lag ? pattern.lagging[sample] : pattern.samples[sample][state]);
    }
    solver.write(array, values);
  }
}

}  // namespace rotorlab
