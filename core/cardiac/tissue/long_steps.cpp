#include "core/cardiac/tissue/long_steps.h"

#include <algorithm>

#include "core/cardiac/cell/cell_parameters.h"
#include "core/cardiac/tissue/regions.h"
#include "core/cardiac/tissue/time_step.h"

namespace rotorlab {
namespace {

/// Gershgorin's bound for each row of a mesh, for a tissue.diffusion of 1.
std::vector<double> ratesOfRows(const Coupling& coupling) {
  constexpr std::size_t rowsAtOnce = 1 << 17;
  const Domain& domain = coupling.domain();
  std::vector<double> rates(domain.nodeCount());
  for (std::size_t first = 0; first < rates.size(); first += rowsAtOnce) {
    const std::size_t count = std::min(rowsAtOnce, rates.size() - first);
    const EllMatrix rows = coupling.matrix(first, count, 1);
    for (std::size_t row = 0; row < count; ++row) {
      double sum = 0;
      double magnitudes = 0;
      for (auto entry = static_cast<std::size_t>(rows.starts[row]);
           entry < static_cast<std::size_t>(rows.starts[row + 1]); ++entry) {
        sum += rows.weights[entry];
        magnitudes += std::abs(rows.weights[entry]);
      }
      rates[first + row] = (std::abs(sum) + magnitudes) / (domain.grid.spacing * domain.grid.spacing);
    }
  }
  return rates;
}

/// The fastest rate, per ms, at which diffusion flattens a pattern among a region's nodes that are not fast.
double diffusionRateOf(Label region, const TissueSetup& setup, const Parameters& parameters) {
  const std::vector<double> conductivities = conductivitiesOf(setup, parameters);
  if (setup.domain->mesh) {
    double growth = 1;  // Since the start, because sliders have moved.
    for (const auto& [other, anisotropy] : setup.usualAnisotropies) {
      growth = std::max(growth, conductivities[other] / setup.usualConductivities[other] *
                                    std::max(1.0, anisotropy / anisotropyOf(setup, other, parameters)));
    }
    return parameters.number("tissue.diffusion") * growth * setup.usualRow;
  }
  const auto rateOf = [&](Label of) {
    return fastestOnGrid(*setup.domain, fastestAlong(setup, parameters, conductivities[of]),
                         anisotropyOf(setup, of, parameters));
  };
  // A slower region may be painted anywhere into the tissue, and so keeps to the tissue's step.
  return std::max(rateOf(region), rateOf(label::tissue));
}

std::vector<std::int32_t> nodesBesideAFasterRegion(const TissueSetup& setup, const RegionMap& regions,
                                                   const Parameters& parameters) {
  std::vector<double> rates(conductivitiesOf(setup, parameters).size());
  for (const auto& entry : setup.regions)
    rates[entry.first] = diffusionRateOf(entry.first, setup, parameters);
  std::vector<std::int32_t> nodes;
  if (std::ranges::max(rates) == rates[label::tissue]) return nodes;
  for (std::size_t node = 0; node < regions.codes().size(); ++node) {
    double fastest = 0;
    setup.domain->forEachElementAt(node, [&](std::size_t element, int /*corner*/) {
      if (regions.elementConducts(element)) fastest = std::max(fastest, rates[regions.labels()[element]]);
    });
    if (fastest > rates[regions.cellAt(node)]) nodes.push_back(static_cast<std::int32_t>(node));
  }
  return nodes;
}

}  // namespace

// A run keeps fixed steps if they were asked for by their length, or if it was saved before there was a
// choice.
bool declareAdaptiveSteps(ParameterReader& reader, const TissueSetup& setup, const Scenario& scenario) {
  constexpr const char* key = "solver.steps";
  const SavedParameters& saved = scenario.asSaved;
  const bool isOlder = !saved.derived.empty() && !saved.derived.contains(key) && !saved.chosen.contains(key);
  const bool hasExactGates = schemeOf(reader.declared()) == Scheme::RushLarsen;
  const bool cellsSuit = std::ranges::all_of(setup.regions, [](const auto& entry) {
    return entry.second.cells->model().annotations.text("steps") == "adaptive";
  });
  // With fewer nodes, a graphics card spends longer on the launches of adaptive steps than they save.
  const bool isLarge = setup.domain->nodeCount() >= 1'000'000;
  const bool isUsual = isLarge && cellsSuit && hasExactGates && !isOlder && !reader.isGiven("solver.dt");
  reader.beginGroup("Solver");
  const bool isAdaptive =
      reader.text({.key = key,
                   .label = "Steps",
                   .initial = isUsual ? "adaptive" : "fixed",
                   .help = "Adaptive steps are as short as solver.dt only at the wave front, and longer "
                           "elsewhere. They pay with detailed cells.",
                   .choices = {"fixed", "adaptive"}}) == "adaptive";
  if (isAdaptive && !hasExactGates) {
    throw InputError(reader.originOf(key),
                     "adaptive steps need solver.scheme = rush-larsen, since Euler's gates are unstable in a "
                     "long step.");
  }
  return isAdaptive;
}

void findFastNodes(TissueSetup& setup, const Coupling& coupling, const Parameters& parameters) {
  std::vector<std::int32_t> nodes;
  if (setup.domain->mesh) {
    constexpr double usualShare = 0.97;
    const std::vector<double> rates = ratesOfRows(coupling);
    std::vector<double> sorted = rates;
    const auto usual = sorted.begin() + std::lround(usualShare * static_cast<double>(sorted.size() - 1));
    std::ranges::nth_element(sorted, usual);
    setup.usualRow = *usual;
    setup.usualConductivities = conductivitiesOf(setup, parameters);
    for (const auto& entry : setup.regions)
      setup.usualAnisotropies[entry.first] = anisotropyOf(setup, entry.first, parameters);
    for (std::size_t node = 0; node < rates.size(); ++node) {
      if (rates[node] > setup.usualRow) nodes.push_back(static_cast<std::int32_t>(node));
    }
  } else {
    nodes = nodesBesideAFasterRegion(setup, *coupling.regions(), parameters);
  }
  if (!nodes.empty()) setup.fastNodes = std::make_shared<std::vector<std::int32_t>>(std::move(nodes));
}

std::map<Label, int> stepsInALongOne(const TissueSetup& setup, const Parameters& parameters, double step) {
  // In ms. The compiler leaves to Euler's step only the states for which this is stable.
  constexpr double longest = 0.26;
  // Per ms. A node whose currents pull harder than this is near the front, and takes short steps.
  constexpr double stiffness = 0.5;
  std::map<Label, int> steps;
  for (const auto& [label, region] : setup.regions) {
    steps[label] = 1;
    if (!setup.isAdaptive) continue;
    const double rate = region.cells->diffusionLoad() * diffusionRateOf(label, setup, parameters) + stiffness;
    steps[label] = std::max(1, static_cast<int>(std::min(longest, 2 / rate) / step + 1e-6));
  }
  return steps;
}

}  // namespace rotorlab
