#include "core/cardiac/conduction/network_scenery.h"

#include <algorithm>

#include "core/geometry/spread_points.h"

namespace rotorlab {

void addWires(Scenery& scenery, const ConductionNetwork& network) {
  // In mm, in the order of ConductionNetwork::Tract.
  constexpr std::array widths = {1.1, 4.5, 2.2, 1.5, 1.5, 0.6, 1.8, 1.8, 0.0};
  // Paths on the samples zigzag, so a station moves halfway to the middle of its neighbours.
  std::vector<glm::dvec4> sums(network.stations.size());
  for (const ConductionNetwork::Fibre& fibre : network.fibres) {
    for (std::size_t end = 0; end < 2; ++end)
      sums[fibre.ends[end]] += glm::dvec4(vectorOf(network.stations[fibre.ends[1 - end]].place), 1);
  }
  const auto drawnPlace = [&](std::size_t station) {
    const Point own = network.stations[station].place;
    if (sums[station].w != 2 || station == network.avExit) return own;
    return pointOf((vectorOf(own) + glm::dvec3(sums[station]) / 2.0) / 2.0);
  };
  for (const ConductionNetwork::Fibre& fibre : network.fibres)
    scenery.wires.push_back({drawnPlace(fibre.ends[0]), drawnPlace(fibre.ends[1]),
                             widths.at(static_cast<std::size_t>(fibre.tract))});
  const Point sinus = network.stations[network.sinusNode].place;
  scenery.wires.push_back({{sinus.x, sinus.y, sinus.z - 2}, {sinus.x, sinus.y, sinus.z + 2}, 5});
}

void addChamberLabels(Domain& domain, const std::vector<SurfaceNode>& surface) {
  std::array<Scenery::Label, 4> labels = {
      {{"Left ventricle"}, {"Right ventricle"}, {"Left atrium"}, {"Right atrium"}}};
  SpreadPoints spread(13);
  for (const SurfaceNode& sample : surface) {
    if (!spread.tryToAdd(sample.place)) continue;
    long chamber = sample.ventricle;
    if (domain.atria && chamber == 0) {
      domain.forEachElementAt(static_cast<std::size_t>(sample.node), [&](std::size_t site, int /*corner*/) {
        if (const long atrium = std::lround(domain.fields.at("atrium")[site]); atrium > 0)
          chamber = 2 + atrium;
      });
    }
    if (chamber >= 1 && chamber <= 4)
      labels.at(static_cast<std::size_t>(chamber - 1)).places.push_back(sample.place);
  }
  // They come first, and so get the best places.
  domain.scenery.labels.insert(domain.scenery.labels.begin(), labels.begin(), labels.end());
}

void addTractLabels(Domain& domain, const ConductionNetwork& network) {
  using Kind = ConductionNetwork::Tract;
  if (domain.atria) {
    const std::vector<Point>& bachmann = domain.atria->bundles.at(0);
    // It lies within the wall, so a place just outside may stand in for it. Earlier labels get the room
    // first.
    const Point node = domain.atria->sinusNode;
    std::vector<Point> round = {node};
    for (const double way : {-4.0, 4.0})
      round.insert(
          round.end(),
          {{node.x + way, node.y, node.z}, {node.x, node.y + way, node.z}, {node.x, node.y, node.z + way}});
    domain.scenery.labels.insert(domain.scenery.labels.begin(), {"Sinus node", round});
    domain.scenery.labels.push_back(
        {"Bachmann's bundle", {bachmann.begin() + std::ssize(bachmann) / 2, bachmann.end()}});
  }
  for (const auto& [tract, name] : {std::pair{Kind::AvNode, "AV node"},
                                    {Kind::His, "Bundle of His"},
                                    {Kind::LeftBundle, "Left bundle"},
                                    {Kind::RightBundle, "Right bundle"},
                                    {Kind::Purkinje, "Purkinje fibres"}}) {
    Scenery::Label& label = domain.scenery.labels.emplace_back(Scenery::Label{name});
    SpreadPoints spread(tract == Kind::Purkinje ? 15 : 3);
    for (const ConductionNetwork::Fibre& fibre : network.fibres) {
      const Point place = network.stations[fibre.ends[1]].place;
      if (fibre.tract == tract && spread.tryToAdd(place)) label.places.push_back(place);
      // A bundle is named at its trunk, where a cut blocks all of it.
      const auto leavesIt = [&](const ConductionNetwork::Fibre& other) {
        return other.ends[0] == fibre.ends[1];
      };
      if (fibre.tract == tract && tract != Kind::Purkinje &&
          std::ranges::count_if(network.fibres, leavesIt) > 1)
        break;
    }
  }
}

}  // namespace rotorlab
