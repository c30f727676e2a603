#include "core/cardiac/measure/activation_maps.h"
#include "core/mesh/element_shape.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace rotorlab {

namespace {

// In mm/ms. A longer delay is a line of block or another beat, and a shorter one is cells that fire together.
constexpr double slowestWave = 0.02;
constexpr double fastestWave = 20;

double velocityAt(std::size_t node, const RegionMap& regions, std::span<const float> activations) {
  constexpr std::array<NodeIndex, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const Domain& domain = regions.domain();
  const double spacing = domain.grid.spacing;
  const NodeIndex here = domain.indexOf(node);
  bool hasPassed = true;
  const auto delayTo = [&](NodeIndex step, int sign) -> double {
    const std::int32_t other =
        domain.nodeAt({here.x + sign * step.x, here.y + sign * step.y, here.z + sign * step.z});
    if (other < 0 || !regions.isTissue(static_cast<std::size_t>(other))) return NAN;
    const double delay = activations[static_cast<std::size_t>(other)] - activations[node];
    hasPassed = hasPassed && !std::isnan(delay);
    return std::abs(delay) < spacing / slowestWave ? sign * delay : NAN;
  };
  double squared = 0;
  for (const NodeIndex step : std::span(axes).first(domain.dimensions())) {
    const double ahead = delayTo(step, 1);
    const double behind = delayTo(step, -1);
    squared += std::pow(std::isnan(ahead + behind) ? std::fmax(ahead, behind) : (ahead + behind) / 2, 2);
  }
  const double delay = std::sqrt(squared);
  return hasPassed && delay > spacing / fastestWave ? spacing / delay : NAN;
}

/// From the mean of the gradients in the elements round the node, each weighed by its size.
double velocityOnMesh(std::size_t node, const RegionMap& regions, std::span<const float> activations) {
  const Domain& domain = regions.domain();
  glm::dvec3 sum(0);
  double size = 0;
  for (const std::int32_t number : domain.mesh->elementsAt()[node]) {
    const auto index = static_cast<std::size_t>(number);
    if (!regions.elementConducts(index) || domain.sections[index].isLink()) continue;
    const Element& element = domain.mesh->elements[index];
    const ElementShape shape(*domain.mesh, element);
    glm::dvec3 gradient(0);
    for (std::size_t corner = 1; corner < element.size(); ++corner)
      gradient +=
          double{activations[element.node(corner)] - activations[element.node(0)]} * shape.gradients[corner];
    if (std::isnan(gradient.x)) return NAN;
    if (glm::length(gradient) * slowestWave >= 1) continue;
    sum += domain.sections[index].bulk * shape.measure * gradient;
    size += domain.sections[index].bulk * shape.measure;
  }
  return glm::length(sum) * fastestWave > size ? size / glm::length(sum) : NAN;
}

}  // namespace

std::vector<float> velocitiesOf(const RegionMap& regions, std::span<const float> activations) {
  std::vector<float> velocities(activations.size());
#pragma omp parallel for
  for (std::size_t node = 0; node < activations.size(); ++node)
    velocities[node] =
        static_cast<float>((regions.domain().mesh ? velocityOnMesh : velocityAt)(node, regions, activations));
  return velocities;
}

std::vector<float> phasesOf(std::span<const float> activations, const std::vector<float>& cycles,
                            double now) {
  double usualCycle = medianOfMap(cycles);
  if (std::isnan(usualCycle)) {
    for (const float fired : activations) usualCycle = std::fmax(usualCycle, now - fired);
  }
  std::vector<float> phases(activations.size());
  std::ranges::transform(activations, cycles, phases.begin(), [&](float fired, float cycle) {
    const double share = (now - fired) / (std::isnan(cycle) ? usualCycle : cycle);
    return static_cast<float>(std::numbers::pi * (2 * std::clamp(share, 0.0, 1.0) - 1));
  });
  return phases;
}

float medianOfMap(std::vector<float> values) {
  std::erase_if(values, [](float value) { return !std::isfinite(value); });
  if (values.empty()) return NAN;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace rotorlab
