#include "core/cardiac/electrodes.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace rotorlab {

std::vector<Stimulus> Electrodes::activeAt(Tick tick) {
  std::erase_if(stimuli_,
                [&](const Stimulus& stimulus) { return stimulus.period == 0 && !stimulus.isOn(tick); });
  std::vector<Stimulus> active;
  std::ranges::copy_if(stimuli_, std::back_inserter(active),
                       [&](const Stimulus& stimulus) { return stimulus.isOn(tick); });
  return active;
}

bool Electrodes::addProbe(NodeIndex node) {
  for (std::optional<NodeIndex>& probe : probes_) {
    if (probe) continue;
    probe = node;
    return true;
  }
  return false;
}

void Electrodes::erase(const Region& region) {
  std::erase_if(stimuli_, [&](const Stimulus& stimulus) {
    return stimulus.period > 0 && region.contains(stimulus.region.from);
  });
  for (std::optional<NodeIndex>& probe : probes_) {
    if (probe && region.contains(*probe)) probe.reset();
  }
}

void Electrodes::drawInto(Overlay& overlay, const Grid& grid, const Clock& clock, Tick tick) const {
  const auto positionOf = [&](NodeIndex node) { return Point{node.x * grid.spacing, node.y * grid.spacing}; };
  for (const Stimulus& stimulus : stimuli_) {
    if (stimulus.radius == 0 || (stimulus.period == 0 && !stimulus.isOn(tick))) continue;
    overlay.markers.push_back(
        {Marker::Shape::Ring, positionOf(stimulus.region.to), stimulus.radius, neutralColour,
         stimulus.period > 0 ? fmt::format("every {} ms", clock.timeAt(stimulus.period)) : ""});
  }
  int number = 0;
  for (const std::optional<NodeIndex>& probe : probes_) {
    ++number;
    if (probe)
      overlay.markers.push_back(
          {Marker::Shape::Target, positionOf(*probe), 0, number, std::to_string(number)});
  }
}

void Electrodes::save(Snapshot& snapshot) const {
  snapshot.put("electrodes/stimuli", stimuli_);
  snapshot.put("electrodes/probes", std::vector(probes_.begin(), probes_.end()));
}

void Electrodes::restore(const Snapshot& snapshot) {
  stimuli_ = snapshot.get<Stimulus>("electrodes/stimuli");
  std::ranges::copy(snapshot.get<Probes::value_type>("electrodes/probes"), probes_.begin());
}

}  // namespace rotorlab
