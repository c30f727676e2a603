#include "core/cardiac/measure/pseudo_ecg.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numbers>
#include <utility>

#include "core/geometry/vectors.h"
#include "core/mesh/element_shape.h"
#include "core/simulation/record_table.h"

namespace rotorlab {

namespace {

auto electrodeTable() {
  return recordTable("electrodes", {"x_mm", "y_mm", "z_mm", "distance_mm"},
                     [](auto& one) { return std::tie(one.place.x, one.place.y, one.place.z, one.distance); });
}

std::vector<float> leadWeightsOnMesh(const Coupling& coupling, Point electrode) {
  const Domain& domain = coupling.domain();
  const Mesh& mesh = *domain.mesh;
  const glm::dvec3 position = vectorOf(electrode);
  std::vector<double> weights(domain.nodeCount());
  for (std::size_t index = 0; index < mesh.elements.size(); ++index) {
    if (!coupling.regions()->elementConducts(index) || domain.sections[index].isLink()) continue;
    const Element& element = mesh.elements[index];
    const ElementShape shape(mesh, element);
    const glm::dvec3 towards = position - centreOf(mesh, element);
    const glm::dvec3 flux = coupling.conductionOf(index).appliedTo(
        towards / std::pow(std::max(glm::length(towards), domain.grid.spacing), 3));
    for (std::size_t corner = 0; corner < element.size(); ++corner)
      weights[element.node(corner)] -= domain.sections[index].stiffness * shape.measure *
                                       glm::dot(flux, shape.gradients[corner]) / (4 * std::numbers::pi);
  }
  return {weights.begin(), weights.end()};
}

}  // namespace

std::vector<float> leadWeightsOf(const Coupling& coupling, Point electrode) {
  const Domain& domain = coupling.domain();
  if (domain.mesh) return leadWeightsOnMesh(coupling, electrode);
  const double spacing = domain.grid.spacing;
  const glm::dvec3 position = vectorOf(electrode);
  const int corners = domain.cornerCount();
  const double volume = std::pow(spacing, static_cast<double>(domain.dimensions()));
  const glm::dvec3 middle = glm::dvec3(cubeCorner(corners - 1)) / 2.0;
  std::vector<double> weights(domain.nodeCount());
  forEachNodeOf(domain.grid, [&](glm::ivec3 low, std::size_t element) {
    if (!coupling.regions()->elementConducts(element)) return;
    const Conduction conduction = coupling.conductionOf(element);
    const glm::dvec3 towards = position - vectorOf(domain.grid.origin) - (glm::dvec3(low) + middle) * spacing;
    const glm::dvec3 gradient = towards / std::pow(std::max(glm::length(towards), spacing), 3);
    const glm::dvec3 flux = conduction.appliedTo(gradient);
    domain.forEachCorner(element, [&](std::size_t place, int corner) {
      const glm::dvec3 slope = (glm::dvec3(cubeCorner(corner)) - middle) * (4.0 / corners / spacing);
      weights[static_cast<std::size_t>(domain.nodeAtPlace[place])] -=
          volume * glm::dot(flux, slope) / (4 * std::numbers::pi);
    });
  });
  return {weights.begin(), weights.end()};
}

bool isClearOfTissue(const Domain& domain, Point electrode) {
  for (std::size_t node = 0; node < domain.nodeCount(); ++node) {
    if (glm::distance(vectorOf(electrode), vectorOf(domain.positionOf(node))) < 0.999 * domain.grid.spacing)
      return false;
  }
  return true;
}

void PseudoEcg::add(Point place, double distance) {
  leadsAreStale_ = true;
  for (Electrode& electrode : electrodes_) {
    if (electrode.isInUse()) continue;
    electrode = {place, std::max(distance, std::numeric_limits<double>::min())};
    checkClearance(electrode);
    return;
  }
  tissue().notify(
      fmt::format("The electrode over {} is left out, because all {} are in use at {:g} ms. Erase one first.",
                  domain().nameOf(place), electrodes_.size(), tissue().now()));
}

Point PseudoEcg::positionOf(const Electrode& electrode) const {
  return pointOf(vectorOf(electrode.place) +
                 electrode.distance * vectorOf(domain().outwardsAt(electrode.place, 4)));
}

void PseudoEcg::checkClearance(const Electrode& electrode) const {
  if (isClearOfTissue(domain(), positionOf(electrode))) return;
  tissue().notify(fmt::format(
      "The electrode over {} lies in the tissue or within one node spacing ({:.3g} mm) of it, where the grid "
      "cannot resolve its signal. Give it a greater distance, from a place on the surface.",
      domain().nameOf(electrode.place), grid().spacing));
}

bool PseudoEcg::readsArrays() const {
  return std::ranges::any_of(electrodes_, &Electrode::isInUse);
}

void PseudoEcg::record(Tick tick, const Observation& observation, Sample& sample) {
  if (tick == 0 || !readsArrays()) return;
  const std::shared_ptr<const Field> potential = tissue().array(tissue_array::potential);
  const bool renews = std::exchange(leadsAreStale_, false);
  for (std::size_t i = 0; i < electrodes_.size(); ++i) {
    if (!electrodes_[i].isInUse()) continue;
    if (renews) recorder_->setLead(i, leadWeightsOf(tissue().coupling(), positionOf(electrodes_[i])));
    // The weights add up to zero, so any reference potential will do. The centre's makes resting tissue read
    // exactly 0.
    sample.ecg[i] = recorder_->readLead(i, *potential, static_cast<float>(observation.potentials[0]));
  }
}

void PseudoEcg::erase(const Selection& selection) {
  for (Electrode& electrode : electrodes_) {
    if (selection.contains(domain(), electrode.place)) electrode = {};
  }
}

void PseudoEcg::drawInto(Overlay& overlay) const {
  for (std::size_t i = 0; i < electrodes_.size(); ++i) {
    if (electrodes_[i].isInUse())
      overlay.markers.push_back(
          {Marker::Shape::Target, electrodes_[i].place, 0, colourOf(i), fmt::format("E{}", i + 1)});
  }
}

void PseudoEcg::save(Snapshot& snapshot) const {
  electrodeTable().put(snapshot, std::vector(electrodes_.begin(), electrodes_.end()));
}

void PseudoEcg::restore(const Snapshot& snapshot) {
  const std::vector<Electrode> saved = electrodeTable().get<Electrode>(snapshot);
  for (std::size_t i = 0; i < electrodes_.size(); ++i)
    electrodes_[i] = i < saved.size() ? saved[i] : Electrode();
  leadsAreStale_ = true;
}

}  // namespace rotorlab
