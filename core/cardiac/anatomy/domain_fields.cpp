#include "core/cardiac/anatomy/domain_fields.h"

#include <numeric>
#include <set>

namespace rotorlab {
namespace {

/// Null if the field is one of the domain's own.
const MeshArray* meshArrayOf(const Domain& domain, const std::string& name) {
  return domain.fields.contains(name) || !domain.source ? nullptr : domain.source->arrays.at(name).get();
}

/// `combine` gets the values of the living sites round a node, of which there may be none.
template <typename Number, typename Combine>
std::vector<double> gatheredAtNodes(const Domain& domain, const std::vector<Number>& bySite,
                                    Combine combine) {
  if (!domain.grid.isSolid()) return {bySite.begin(), bySite.end()};
  std::vector<double> values(domain.nodeCount());
  std::vector<Number> around;
#pragma omp parallel for private(around)
  for (std::size_t node = 0; node < values.size(); ++node) {
    around.clear();
    domain.forEachElementAt(node, [&](std::size_t site, int /*corner*/) {
      if (isLiving(domain.labels[site])) around.push_back(bySite[site]);
    });
    values[node] = combine(std::span<const Number>(around));
  }
  return values;
}

}  // namespace

std::vector<std::string> fieldNamesOf(const Domain& domain) {
  std::set<std::string> names;
  for (const auto& entry : domain.fields) names.insert(entry.first);
  if (domain.source) {
    for (const auto& entry : domain.source->arrays) names.insert(entry.first);
  }
  return {names.begin(), names.end()};
}

std::vector<float> fieldAtSites(const Domain& domain, const std::string& name) {
  const MeshArray* array = meshArrayOf(domain, name);
  if (array == nullptr || !domain.source) return domain.fields.at(name);
  const MeshSource& source = *domain.source;
  const auto blend = holdsWholeNumbers(*array) ? MeshSource::Blend::Nearest : MeshSource::Blend::Linear;
  std::vector<float> values(domain.labels.size());
#pragma omp parallel for
  for (std::size_t site = 0; site < values.size(); ++site) {
    if (source.elementOfSite[site] >= 0)
      values[site] = source.valueAt(*array, site, domain.positionOfSite(site), blend);
  }
  return values;
}

std::vector<double> fieldAtNodes(const Domain& domain, const std::string& name) {
  const MeshArray* array = meshArrayOf(domain, name);
  const bool isWhole = array != nullptr && holdsWholeNumbers(*array);
  if (array == nullptr || !array->isOnNodes || !domain.mesh || !domain.source) {
    return gatheredAtNodes(domain, fieldAtSites(domain, name), [isWhole](std::span<const float> around) {
      return isWhole
                 ? commonestOf(around)
                 : std::accumulate(around.begin(), around.end(), 0.0) / static_cast<double>(around.size());
    });
  }
  const MeshSource& source = *domain.source;
  std::vector<double> values(domain.nodeCount());
#pragma omp parallel for
  for (std::size_t node = 0; node < values.size(); ++node) {
    // A link may have no length, and then cannot tell its two nodes apart.
    const std::size_t element = std::ranges::min(
        domain.mesh->elementsAt()[node], {}, [&](std::size_t own) { return domain.sections[own].isLink(); });
    values[node] = source.valueAt(*array, element, domain.positionOf(node),
                                  isWhole ? MeshSource::Blend::Lowest : MeshSource::Blend::Linear);
  }
  return values;
}

std::vector<double> fileLabelsAtNodes(const Domain& domain) {
  return gatheredAtNodes(domain, domain.fileLabels, commonestOf<std::int32_t>);
}

}  // namespace rotorlab
