#include "core/cardiac/anatomy/mesh_row.h"

#include <numeric>

#include "core/mesh/element_shape.h"

namespace rotorlab {

void MeshRow::assemble(const Domain& domain, std::size_t node,
                       const std::function<std::optional<Conduction>(std::size_t element)>& conductionOf) {
  const IndexedMesh& mesh = *domain.mesh;
  const std::span<const std::int32_t> neighbours = mesh.neighbours()[node];
  conductances_.assign(neighbours.size(), 0);
  plain_.assign(neighbours.size(), 0);
  mass_ = 0;
  const auto add = [&](std::int32_t other, double own, double plain) {
    const auto slot = static_cast<std::size_t>(std::ranges::find(neighbours, other) - neighbours.begin());
    conductances_[slot] += own;
    plain_[slot] += plain;
  };
  domain.forEachElementAt(node, [&](std::size_t index, int /*corner*/) {
    const std::optional<Conduction> conduction = conductionOf(index);
    if (!conduction) return;
    const Element& element = mesh.elements[index];
    const Section section = domain.sections[index];
    const auto own = static_cast<std::size_t>(
        std::ranges::find(element.nodes, static_cast<std::int32_t>(node)) - element.nodes.begin());
    if (section.isLink()) {
      add(element.nodes[1 - own], section.stiffness * conduction->along, section.stiffness);
      return;
    }
    const ElementShape shape(mesh, element);
    mass_ += section.bulk * shape.measure / static_cast<double>(element.size());
    const glm::dvec3 gradient = shape.gradients[own] * (section.stiffness * shape.measure);
    const glm::dvec3 flux = conduction->appliedTo(gradient);
    for (std::size_t corner = 0; corner < element.size(); ++corner) {
      if (corner != own)
        add(element.nodes[corner], -glm::dot(flux, shape.gradients[corner]),
            -glm::dot(gradient, shape.gradients[corner]));
    }
  });
}

double MeshRow::stiffness() const {
  double sum = 0;
  // Each conductance is also a part of the diagonal.
  for (const double conductance : plain_) sum += conductance + std::abs(conductance);
  return sum;
}

RowRates::RowRates(const Domain& domain) : rates_(domain.nodeCount()), masses_(domain.nodeCount()) {
  const std::function<std::optional<Conduction>(std::size_t)> conductionOf = [&](std::size_t element) {
    return isLiving(domain.labels[element]) ? std::optional(Conduction{1}) : std::nullopt;
  };
  MeshRow row;
#pragma omp parallel for private(row)
  for (std::size_t node = 0; node < rates_.size(); ++node) {
    row.assemble(domain, node, conductionOf);
    masses_[node] = row.mass();
    rates_[node] = row.mass() > 0 ? row.stiffness() / row.mass() : 0;
  }
}

double RowRates::lowestLimit() const {
  std::vector<double> rates = rates_;
  std::erase(rates, 0);
  if (rates.empty()) return 1;
  const auto quantile = [&](double share) {
    const auto place = rates.begin() + std::lround(share * static_cast<double>(rates.size() - 1));
    std::ranges::nth_element(rates, place);
    return *place;
  };
  double limit = std::max(3 * quantile(0.5), quantile(0.98));
  while (addedFor(limit).share > 0.01) limit *= 1.2;
  return std::min(limit, fastest());
}

RowRates::AddedMass RowRates::addedFor(double limit) const {
  AddedMass added{.worstNode = static_cast<std::size_t>(std::ranges::max_element(rates_) - rates_.begin())};
  for (std::size_t node = 0; node < rates_.size(); ++node) {
    if (rates_[node] <= limit) continue;
    ++added.nodes;
    added.share += masses_[node] * (rates_[node] / limit - 1);
  }
  added.share /= std::accumulate(masses_.begin(), masses_.end(), 0.0);
  return added;
}

}  // namespace rotorlab
