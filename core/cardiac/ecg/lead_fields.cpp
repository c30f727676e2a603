#include "core/cardiac/ecg/lead_fields.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/memo.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

double valueAtSpread(const Torso::Spread& spread, const std::vector<double>& values) {
  double sum = 0;
  for (const auto& [cell, share] : spread) sum += share * values[cell];
  return sum;
}

/// Calls visit(node, neighbour, conductance) for every entry of -K, over the torso's conductivity. With
/// `inParallel`, several threads call it, but each node has only one.
template <typename Visit>
void forEachConductance(const Body& body, const std::shared_ptr<const RegionMap>& regions, bool inParallel,
                        const Visit& visit) {
  constexpr std::size_t chunk = 1 << 16;
  const Domain& domain = regions->domain();
  // The diffusion that was tuned to give a speed on this grid is not the cells' true conductivity.
  std::vector<double> shares(node_code::region + 1, 1);
  for (const auto& [label, name] : domain.regionNames) shares[label] = name == "atria" ? body.atrialShare : 1;
  const Coupling coupling(regions, {std::move(shares), body.alongFibres / body.acrossFibres});
  const double spacing = domain.grid.spacing;
  const double scale = body.alongFibres / body.conductivity / (spacing * spacing) *
                       (domain.mesh ? 1 : std::pow(spacing, domain.dimensions()));
  for (std::size_t first = 0; first < domain.nodeCount(); first += chunk) {
    const std::size_t count = std::min(chunk, domain.nodeCount() - first);
    const EllMatrix rows = coupling.matrix(first, count, 1);
#pragma omp parallel for if (inParallel)
    for (std::size_t row = 0; row < count; ++row) {
      const double mass = coupling.massOf(first + row);
      for (auto entry = static_cast<std::size_t>(rows.starts[row]);
           entry < static_cast<std::size_t>(rows.starts[row + 1]); ++entry) {
        if (rows.weights[entry] != 0)
          visit(first + row, static_cast<std::size_t>(static_cast<std::int64_t>(first) + rows.columns[entry]),
                scale * mass * rows.weights[entry]);
      }
    }
  }
}

}  // namespace

void completeLeadFields(LeadFields& fields, const Body& body, const ElectrodePlaces& electrodes,
                        const Domain& domain) {
  const Torso& torso = *body.torso;
  const Bounds near = domain.bounds().widenedBy(2 * torso.spacing());
  std::vector<std::size_t> kept;
  for (std::size_t cell = 0; cell < torso.cellCount(); ++cell) {
    if (near.contains(torso.places()[cell])) kept.push_back(cell);
  }
  std::vector<std::size_t> wanted;
  std::string key = fmt::format("lead fields {} {}", torso.fingerprint(),
                                Checksum().add(std::as_bytes(std::span(kept))).hex());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!fields[i].empty()) continue;
    wanted.push_back(i);
    key += fmt::format(" {} {} {}", electrodes[i].x, electrodes[i].y, electrodes[i].z);
  }
  const auto solve = [&] {
    std::vector<double> values(wanted.size() * kept.size());
#pragma omp parallel for schedule(dynamic) if (wanted.size() > 1)
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      std::vector<double> currents(torso.cellCount());
      for (const auto& [cell, share] : torso.spreadNear(electrodes[wanted[i]])) currents[cell] += share;
      const std::vector<double> field = torso.solve(currents, 1e-6);
      for (std::size_t k = 0; k < kept.size(); ++k) values[i * kept.size() + k] = field[kept[k]];
    }
    return values;
  };
  // The places to which an electrode is dragged would only litter the disk.
  const std::vector<double> values = wanted.size() == fields.size() ? remembered(key, solve) : solve();
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    fields[wanted[i]].resize(torso.cellCount());
    for (std::size_t k = 0; k < kept.size(); ++k) fields[wanted[i]][kept[k]] = values.at(i * kept.size() + k);
  }
}

std::vector<float> leadWeightsOf(const LeadFields& fields, const Body& body,
                                 const std::shared_ptr<const RegionMap>& regions) {
  constexpr std::size_t leads = std::tuple_size_v<EightLeads>;
  const Domain& domain = regions->domain();
  std::vector<EightLeads> atNodes(domain.nodeCount());
#pragma omp parallel for
  for (std::size_t node = 0; node < atNodes.size(); ++node) {
    const Torso::Spread spread = body.torso->spreadOf(domain.positionOf(node));
    std::array<double, electrodeNames.size()> potentials{};
    for (std::size_t i = 0; i < fields.size(); ++i) potentials[i] = valueAtSpread(spread, fields[i]);
    atNodes[node] = leadsOfElectrodes(potentials);
  }
  std::vector<double> weights(leads * atNodes.size());
  forEachConductance(body, regions, true, [&](std::size_t node, std::size_t other, double conductance) {
    for (std::size_t lead = 0; lead < leads; ++lead)
      weights[leads * node + lead] += conductance * (atNodes[other][lead] - atNodes[node][lead]);
  });
  return {weights.begin(), weights.end()};
}

BodySurfaceMap::BodySurfaceMap(const Body& body, const std::shared_ptr<const RegionMap>& regions)
    : torso_(body.skin, body.heart, 1.5 * body.torso->spacing()) {
  const Domain& domain = regions->domain();
  std::size_t firstOfNode = 0;
  const auto add = [&](std::size_t node, std::size_t at, double conductance) {
    if (firstOfNode < sources_.size() && sources_[firstOfNode].node != node) firstOfNode = sources_.size();
    for (const auto& [cell, share] : torso_.spreadOf(domain.positionOf(at))) {
      if (share == 0) continue;
      auto source = std::ranges::find(sources_.begin() + static_cast<std::ptrdiff_t>(firstOfNode),
                                      sources_.end(), cell, &Source::cell);
      if (source == sources_.end())
        source =
            sources_.insert(source, {static_cast<std::uint32_t>(node), static_cast<std::uint32_t>(cell)});
      source->weight += static_cast<float>(share * conductance);
    }
  };
  forEachConductance(body, regions, false, [&](std::size_t node, std::size_t other, double conductance) {
    add(node, other, conductance);
    add(node, node, -conductance);
  });
  const auto [lowest, highest] = body.heights();
  raster_ = {.width = 72,
             .height = 44,
             .low = {-180, lowest},
             .high = {180, highest},
             .info = {"skin", "Potential", "mV", -1, 1},
             .colours = "blue-red"};
  for (int row = 0; row < raster_.height; ++row) {
    for (int column = 0; column < raster_.width; ++column)
      pixels_.push_back(
          torso_.spreadNear(body.placeOf({std::lerp(-180, 180, (column + 0.5) / raster_.width),
                                          std::lerp(lowest, highest, (row + 0.5) / raster_.height)})));
  }
}

Raster BodySurfaceMap::rasterOf(std::span<const float> potentials, const ElectrodePlaces& electrodes) const {
  std::vector<double> currents(torso_.cellCount());
  // The weights of a cell add up to 0, so taking off the usual rest only saves rounding.
  for (const Source& source : sources_)
    currents[source.cell] += source.weight * (potentials[source.node] + 85);
  const std::vector<double> skin = torso_.solve(currents, 1e-3);
  double centralTerminal = 0;
  for (std::size_t limb = 0; limb < 3; ++limb)
    centralTerminal += valueAtSpread(torso_.spreadNear(electrodes[limb]), skin) / 3;
  Raster raster = raster_;
  for (const Torso::Spread& pixel : pixels_)
    raster.values.push_back(static_cast<float>(valueAtSpread(pixel, skin) - centralTerminal));
  return raster;
}

}  // namespace rotorlab
