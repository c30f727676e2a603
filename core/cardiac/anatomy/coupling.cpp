#include "core/cardiac/anatomy/coupling.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/cardiac/anatomy/mesh_row.h"
#include "core/geometry/vectors.h"
#include "core/support/progress.h"

namespace rotorlab {

namespace {

NodeIndex stepAlong(std::size_t axis, int sign, NodeIndex from = {}) {
  return {from.x + (axis == 0 ? sign : 0), from.y + (axis == 1 ? sign : 0), from.z + (axis == 2 ? sign : 0)};
}

std::array<double, 3> componentsOf(Point point) {
  return {point.x, point.y, point.z};
}

std::array<double, 2> cosineAndSine(double angle) {
  // A fibre along an axis must be exactly so, or the stencil would grow for nothing.
  const auto snapped = [](double value) { return std::abs(value) < 1e-12 ? 0 : value; };
  return {snapped(std::cos(angle)), snapped(std::sin(angle))};
}

}  // namespace

Coupling::Coupling(std::shared_ptr<const RegionMap> regions, Rules rules)
    : regions_(std::move(regions)), rules_(std::move(rules)), usualTurn_(cosineAndSine(rules_.fibreAngle)) {
  if (domain().mesh) return;
  for (std::size_t axis = 0; axis < domain().dimensions(); ++axis) {
    for (const int sign : {-1, 1}) neighbours_.push_back(stepAlong(axis, sign));
  }
  for (const std::array<std::size_t, 2> plane : {std::array<std::size_t, 2>{0, 1}, {0, 2}, {1, 2}}) {
    if (plane[1] >= domain().dimensions() || !fibresSlantIn(plane)) continue;
    slantedPlanes_.push_back(plane);
    for (const int first : {-1, 1}) {
      for (const int second : {-1, 1})
        neighbours_.push_back(stepAlong(plane[1], second, stepAlong(plane[0], first)));
    }
  }
}

bool Coupling::fibresSlantIn(std::array<std::size_t, 2> plane) const {
  if (rules_.anisotropy == 1 && rules_.ownAnisotropies.empty()) return false;
  const auto slants = [&](Point fibre) {
    return componentsOf(fibre)[plane[0]] * componentsOf(fibre)[plane[1]] != 0;
  };
  if (domain().fibres.empty() && !rules_.angleFactors) return slants(turned({1, 0, 0}, 1));
  return std::ranges::any_of(domain().placeOfNode, [&](std::uint32_t element) {
    return regions_->elementConducts(element) && slants(conductionOf(element).fibre);
  });
}

Point Coupling::turned(Direction fibre, double factor) const {
  const auto [cosine, sine] = factor == 1 ? usualTurn_ : cosineAndSine(rules_.fibreAngle * factor);
  return {cosine * fibre[0] - sine * fibre[1], sine * fibre[0] + cosine * fibre[1], fibre[2]};
}

Conduction Coupling::conductionOfSite(std::size_t site) const {
  const auto factorOf = [site](const SiteFactors& factors) { return factors ? (*factors)[site] : 1; };
  const Label region = regions_->labels()[site];
  const auto own = rules_.ownAnisotropies.find(region);
  return {rules_.conductivities[region] * factorOf(rules_.diffusionFactors),
          turned(domain().fibres.empty() ? Direction{1, 0, 0} : domain().fibres[site],
                 factorOf(rules_.angleFactors)),
          own == rules_.ownAnisotropies.end() ? rules_.anisotropy : own->second};
}

Conduction Coupling::conductionOf(std::size_t element) const {
  const Conduction first = conductionOfSite(element);
  if (domain().grid.isSolid()) return first;
  bool isUniform = domain().fibres.empty() && !rules_.diffusionFactors && !rules_.angleFactors;
  domain().forEachCorner(element, [&](std::size_t site, int /*corner*/) {
    isUniform = isUniform && regions_->labels()[site] == regions_->labels()[element];
  });
  if (isUniform) return first;
  // The sites at its corners are like resistors in series, so their harmonic mean holds.
  double resistance = 0;
  double resistanceAcross = 0;
  glm::dvec3 fibre(0);
  domain().forEachCorner(element, [&](std::size_t site, int /*corner*/) {
    const Conduction own = conductionOfSite(site);
    resistance += 1 / own.along;
    resistanceAcross += own.anisotropy / own.along;
    fibre += glm::faceforward(vectorOf(own.fibre), -vectorOf(first.fibre), vectorOf(own.fibre));
  });
  const bool isMixed = !rules_.ownAnisotropies.empty() && std::isfinite(resistance);
  return {domain().cornerCount() / resistance, pointOf(glm::normalize(fibre)),
          isMixed ? resistanceAcross / resistance : first.anisotropy};
}

std::optional<Conduction> Coupling::uniformConduction() const {
  const std::map<Label, std::size_t>& cells = regions_->cellCounts();
  if (!domain().fibres.empty() || rules_.diffusionFactors || rules_.angleFactors || cells.size() != 1 ||
      !cells.contains(label::tissue))
    return std::nullopt;
  return Conduction{1, turned({1, 0, 0}, 1), rules_.anisotropy};
}

double Coupling::assemble(MeshRow& row, std::size_t node) const {
  row.assemble(domain(), node, [this](std::size_t element) {
    return regions_->elementConducts(element) ? std::optional(conductionOfSite(element)) : std::nullopt;
  });
  return std::max(row.mass(), row.stiffness() / rules_.fastestRow);
}

double Coupling::massOf(std::size_t node) const {
  if (MeshRow row; domain().mesh) return assemble(row, node);
  double elements = 0;
  domain().forEachElementAt(node, [&](std::size_t element, int /*corner*/) {
    elements += regions_->elementConducts(element) ? 1 : 0;
  });
  return elements / domain().cornerCount();
}

StencilRow Coupling::rowOf(std::size_t node) const {
  const std::size_t axes = domain().dimensions();
  StencilRow row{};
  int elements = 0;
  domain().forEachElementAt(node, [&](std::size_t element, int corner) {
    if (!regions_->elementConducts(element)) return;
    const Conduction conduction = conductionOf(element);
    const double across = 1 / conduction.anisotropy;
    const std::array<double, 3> fibre = componentsOf(conduction.fibre);
    const auto alongFibre = [&](std::size_t k, std::size_t l) {
      return conduction.along * (1 - across) * fibre[k] * fibre[l];
    };
    // 1 if the element lies above the node along an axis, and 0 if below.
    const auto side = [corner](std::size_t axis) { return static_cast<std::size_t>(~corner >> axis & 1); };
    for (std::size_t k = 0; k < axes; ++k)
      row[2 * k + side(k)] += conduction.along * across + alongFibre(k, k);
    std::size_t first = 2 * axes;
    for (const auto [k, l] : slantedPlanes_) {
      row[first + 2 * side(k) + side(l)] += (side(k) == side(l) ? 1 : -1) * alongFibre(k, l);
      first += 4;
    }
    ++elements;
  });
  // An element shares its tensor among its edges along an axis, and its volume among twice as many corners.
  for (double& weight : row) weight *= 2.0 / std::max(elements, 1);
  return row;
}

EllMatrix Coupling::matrixOfMesh(std::size_t first, std::size_t count, std::size_t block) const {
  const NodeRows& neighbours = domain().mesh->neighbours();
  const std::size_t end = std::min(first + count, domain().nodeCount());
  EllMatrix result{.starts = {0}};
  for (std::size_t start = first; start < first + count; start += block) {
    std::size_t longest = 0;
    for (std::size_t node = start; node < std::min(start + block, end); ++node)
      longest = std::max(longest, neighbours[node].size());
    result.starts.push_back(result.starts.back() + static_cast<std::int32_t>(longest + longest % 2));
  }
  result.columns.resize(static_cast<std::size_t>(result.starts.back()) * block);
  result.weights.resize(result.columns.size());
  const auto fill = [&](MeshRow& row, std::size_t local) {
    const std::size_t node = first + local;
    const double mass = node < end ? assemble(row, node) : 0;
    const auto start = static_cast<std::size_t>(result.starts[local / block]);
    for (std::size_t k = 0; start + k < static_cast<std::size_t>(result.starts[local / block + 1]); ++k) {
      const std::size_t entry = (start + k) * block + local % block;
      const bool exists = mass > 0 && k < row.conductances().size();
      // A neighbour stays in the row while scar lies between them, so paint never changes the halos.
      result.columns[entry] = node < end && k < neighbours[node].size()
                                  ? neighbours[node][k] - static_cast<std::int32_t>(first)
                                  : static_cast<std::int32_t>(local);
      if (exists)
        result.weights[entry] = row.conductances()[k] / mass * domain().grid.spacing * domain().grid.spacing;
    }
  };
  constexpr std::size_t rowsBetweenReports = 1 << 17;
  for (std::size_t done = 0; done < count; done += rowsBetweenReports) {
    const std::size_t next = std::min(count, done + rowsBetweenReports);
    MeshRow row;
#pragma omp parallel for private(row)
    for (std::size_t local = done; local < next; ++local) fill(row, local);
    if (count > rowsBetweenReports)
      reportProgress("Assembling the elements", static_cast<double>(next) / static_cast<double>(count));
  }
  return result;
}

EllMatrix Coupling::matrix(std::size_t first, std::size_t count, std::size_t block) const {
  if (domain().mesh) return matrixOfMesh(first, count, block);
  const std::size_t width = neighbours_.size();
  EllMatrix result{std::vector<std::int32_t>(count * width), std::vector<double>(count * width)};
  for (std::size_t index = 0; index <= count / block; ++index)
    result.starts.push_back(static_cast<std::int32_t>(index * width));
#pragma omp parallel for
  for (std::size_t local = 0; local < count; ++local) {
    const bool exists = first + local < domain().nodeCount();
    const StencilRow row = exists ? rowOf(first + local) : StencilRow();
    const NodeIndex at = exists ? domain().indexOf(first + local) : NodeIndex();
    for (std::size_t k = 0; k < width; ++k) {
      const std::size_t entry = (local / block * width + k) * block + local % block;
      const NodeIndex step = neighbours_[k];
      result.weights[entry] = row[k];
      result.columns[entry] = row[k] == 0 ? static_cast<std::int32_t>(local)
                                          : domain().nodeAt({at.x + step.x, at.y + step.y, at.z + step.z}) -
                                                static_cast<std::int32_t>(first);
    }
  }
  return result;
}

bool Coupling::enterRow(StencilTable& table, std::size_t node) const {
  const StencilRow row = rowOf(node);
  const auto [entry, isNew] =
      table.numberOfRow.try_emplace(row, static_cast<std::uint16_t>(table.numberOfRow.size()));
  if (isNew) table.weights.insert(table.weights.end(), row.begin(), row.begin() + std::ssize(neighbours_));
  table.rowOfNode[node] = entry->second;
  return table.numberOfRow.size() <= std::numeric_limits<std::uint16_t>::max();
}

std::optional<StencilTable> Coupling::stencil() const {
  if (!domain().isBox() || domain().isPeriodic()) return std::nullopt;
  StencilTable table{std::vector<std::uint16_t>(domain().nodeCount())};
  for (std::size_t node = 0; node < domain().nodeCount(); ++node) {
    if (!enterRow(table, node)) return std::nullopt;
  }
  return table;
}

std::optional<StencilTable> Coupling::stencilAfter(const Coupling& before, StencilTable table) const {
  if (before.rules_ != rules_ || before.neighbours_ != neighbours_) return stencil();
  for (const std::size_t node : before.regions_->nodesAffectedBy(regions_->labels())) {
    if (!enterRow(table, node)) return stencil();  // Rows that no node uses any more may have filled it.
  }
  return table;
}

}  // namespace rotorlab
