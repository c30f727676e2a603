#include "core/cardiac/measure/probes.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/geometry/vectors.h"
#include "core/simulation/record_table.h"

namespace rotorlab {

namespace {

/// On a grid, a probe's place is saved as the indices of its node.
using NumberedProbe = std::pair<std::size_t, Point>;

auto probeTable(const Domain& domain) {
  return recordTable(
      "probes",
      domain.mesh ? std::vector<std::string>{"number", "x_mm", "y_mm", "z_mm"}
                  : std::vector<std::string>{"number", "i", "j", "k"},
      [](auto& probe) { return std::tie(probe.first, probe.second.x, probe.second.y, probe.second.z); });
}

/// The corners of a mesh that fills its box, and then eight times the node nearest to the centre. Otherwise
/// none.
std::vector<std::int32_t> benchmarkNodesOfMesh(const Domain& domain) {
  const Bounds box = domain.bounds();
  std::vector<std::int32_t> nodes;
  for (int i = 0; i < 8 && domain.dimensions() == 3; ++i) {
    const glm::dvec3 corner =
        glm::mix(vectorOf(box.low), vectorOf(box.high), glm::bvec3(glm::ivec3(i >> 1 & 1, i & 1, i >> 2)));
    const std::size_t node = domain.mesh->nearestNode(pointOf(corner)).value_or(0);
    if (glm::distance(corner, vectorOf(domain.positionOf(node))) > 0.01 * domain.grid.spacing) return {};
    nodes.push_back(static_cast<std::int32_t>(node));
  }
  if (!nodes.empty())
    nodes.resize(16, static_cast<std::int32_t>(domain.mesh->nearestNode(box.middle()).value_or(0)));
  return nodes;
}

}  // namespace

Probes::Probes(MeasuredTissue& tissue, const Domain& domain, const Clock& clock)
    : Instrument(tissue, domain, clock) {
  if (domain.mesh) benchmarkNodes_ = benchmarkNodesOfMesh(domain);
  firstActivations_.assign(benchmarkNodes_.size(), NAN);
  if (!grid().isSolid() || !domain.isBox()) return;
  const int nx = grid().nx;
  const int ny = grid().ny;
  const int nz = grid().nz;
  for (int i = 0; i < 8; ++i)
    benchmarkNodes_.push_back(
        domain.nodeAt({(i >> 1 & 1) * (nx - 1), (i & 1) * (ny - 1), (i >> 2) * (nz - 1)}));
  for (int i = 0; i < 8; ++i)
    benchmarkNodes_.push_back(
        domain.nodeAt({(nx - (i & 1)) / 2, (ny - (i >> 1 & 1)) / 2, (nz - (i >> 2)) / 2}));
  firstActivations_.assign(benchmarkNodes_.size(), NAN);
}

void Probes::add(Point place) {
  auto* const free = std::ranges::find_if(probes_, [](const auto& probe) { return !probe; });
  if (free == probes_.end()) {
    tissue().notify(
        fmt::format("The probe at {} is left out, because all {} are in use at {:g} ms. Erase one first.",
                    domain().nameOf(place), probes_.size(), tissue().now()));
    return;
  }
  *free = place;
  remarks_.at(static_cast<std::size_t>(free - probes_.begin())).clear();
}

std::int32_t Probes::findNodeOf(std::size_t probe, Point wanted) {
  const RegionMap& regions = *tissue().coupling().regions();
  const std::int32_t node = regions.nearestNode(wanted, node_code::region);
  const Point found = domain().positionOf(static_cast<std::size_t>(node));
  std::string remark;
  if (node != domain().nodeNear(wanted)) {
    remark = fmt::format("Probe {} at {} lies in scar or outside the tissue, so it is moved {:.3g} mm to {}.",
                         probe + 1, domain().nameOf(wanted), glm::distance(vectorOf(wanted), vectorOf(found)),
                         domain().nameOf(found));
  } else if (!regions.isTissue(static_cast<std::size_t>(node))) {
    remark = fmt::format("Probe {} at {} lies in scar, and reads a cell that is cut off from the tissue.",
                         probe + 1, domain().nameOf(wanted));
  }
  if (std::exchange(remarks_.at(probe), remark) != remark && !remark.empty()) tissue().notify(remark);
  return node;
}

const std::vector<std::int32_t>& Probes::findSampledNodes() {
  const Point centre =
      domain().mesh ? domain().bounds().middle() : grid().positionOf(nodeOf(lastNodeOf(grid()) / 2));
  sampled_ = {tissue().coupling().regions()->nearestNode(centre, node_code::conducts)};
  for (const std::optional<Point>& probe : probes_)
    sampled_.push_back(probe ? findNodeOf(sampled_.size() - 1, *probe) : 0);
  sampled_.insert(sampled_.end(), benchmarkNodes_.begin(), benchmarkNodes_.end());
  return sampled_;
}

void Probes::record(Tick /*tick*/, const Observation& observation, Sample& sample) {
  sample.centre = observation.potentials[0];
  for (std::size_t probe = 0; probe < probes_.size(); ++probe) {
    if (probes_[probe]) sample.probes[probe] = observation.potentials[1 + probe];
  }
  for (std::size_t i = 0; i < firstActivations_.size(); ++i) {
    if (std::isnan(firstActivations_[i]))
      firstActivations_[i] = observation.activations[1 + probes_.size() + i];
  }
}

void Probes::erase(const Selection& selection) {
  for (std::optional<Point>& probe : probes_) {
    if (probe && selection.contains(domain(), *probe)) probe.reset();
  }
}

void Probes::drawInto(Overlay& overlay) const {
  int number = 0;
  for (const std::optional<Point>& probe : probes_) {
    ++number;
    if (probe)
      overlay.markers.push_back({Marker::Shape::Target, *probe, 0, number, fmt::format("Probe {}", number)});
  }
}

void Probes::addResults(Results& results) const {
  if (firstActivations_.empty()) return;
  for (std::size_t i = 0; i < 8; ++i)
    results.emplace_back(fmt::format("activation_ms/P{}", i + 1), firstActivations_[i]);
  results.emplace_back("activation_ms/P9",
                       std::accumulate(firstActivations_.begin() + 8, firstActivations_.end(), 0.0) / 8);
}

void Probes::save(Snapshot& snapshot) const {
  std::vector<NumberedProbe> placed;
  std::size_t number = 0;
  for (const std::optional<Point>& probe : probes_) {
    ++number;
    if (probe)
      placed.emplace_back(number, domain().mesh ? *probe : pointOf(vectorOf(nearestNode(grid(), *probe))));
  }
  probeTable(domain()).put(snapshot, placed);
  snapshot.put("landmarks", firstActivations_, {.unit = "ms"});
}

void Probes::restore(const Snapshot& snapshot) {
  probes_ = {};
  for (const auto& [number, place] : probeTable(domain()).get<NumberedProbe>(snapshot))
    probes_.at(number - 1) = domain().mesh ? place : grid().positionOf(nodeOf(vectorOf(place)));
  firstActivations_ = snapshot.get<double>("landmarks");
}

}  // namespace rotorlab
