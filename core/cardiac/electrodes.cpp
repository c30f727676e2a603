#include "core/cardiac/electrodes.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace rotorlab {

Stimulus Stimulus::of(const Event& event, const Grid& grid, const Clock& clock, Tick now) {
  return {.region = Region::of(event, grid),
          .radius = event.numberOr("radius", 0),
          .strength = event.number("strength"),
          .ceiling = event.number("ceiling"),
          .start = now,
          .length = clock.ticksIn(event.number("duration")),
          .period = event.action == "pacemaker" ? clock.ticksIn(event.number("period")) : 0};
}

std::vector<Stimulus> Electrodes::activeAt(Tick tick) {
  std::erase_if(stimuli_,
                [&](const Stimulus& stimulus) { return stimulus.period == 0 && !stimulus.isOn(tick); });
  std::vector<Stimulus> active;
  std::ranges::copy_if(stimuli_, std::back_inserter(active),
                       [&](const Stimulus& stimulus) { return stimulus.isOn(tick); });
  return active;
}

void Electrodes::addProbe(NodeIndex node, std::vector<std::string>& notices) {
  for (std::optional<NodeIndex>& probe : probes_) {
    if (probe) continue;
    probe = node;
    return;
  }
  notices.push_back(fmt::format("All {} probes are in use. Erase one to place another.", probeCount));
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
  for (const Stimulus& stimulus : stimuli_) {
    if (stimulus.radius == 0 || (stimulus.period == 0 && !stimulus.isOn(tick))) continue;
    overlay.markers.push_back(
        {Marker::Shape::Ring, grid.positionOf(stimulus.region.to), stimulus.radius, neutralColour,
         stimulus.period > 0 ? fmt::format("every {} ms", clock.timeAt(stimulus.period)) : ""});
  }
  int number = 0;
  for (const std::optional<NodeIndex>& probe : probes_) {
    ++number;
    if (probe)
      overlay.markers.push_back(
          {Marker::Shape::Target, grid.positionOf(*probe), 0, number, std::to_string(number)});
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
