#include "core/cardiac/measure/rotors.h"
#include "core/cardiac/measure/mesh_rotors.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace rotorlab {

void forEachTipSquare(
    const Domain& domain,
    const std::function<void(NodeIndex corner, const std::array<std::int32_t, 4>& nodes)>& visit) {
  if (!hasTips(domain) || domain.mesh) return;
  const int z = (domain.grid.nz - 1) / 2;
  for (int y = 0; y < domain.grid.ny; ++y) {
    for (int x = 0; x < domain.grid.nx; ++x) {
      const std::array nodes = {domain.nodeAt({x, y, z}), domain.nodeAt({x + 1, y, z}),
                                domain.nodeAt({x + 1, y + 1, z}), domain.nodeAt({x, y + 1, z})};
      if (std::ranges::min(nodes) >= 0) visit({x, y, z}, nodes);
    }
  }
}

void Rotors::declare(ParameterReader& reader) {
  reader.beginGroup("Fronts and tips");
  reader.declare(
      {.key = "tips.level",
       .label = "Level",
       .unit = "mV",
       .initial = -40.0,
       .minimum = -100,
       .maximum = 50,
       .help = "Tissue above this potential is excited, and the front is where it rises through it. A tip "
               "or a filament is where the potential and its lagging average both have this level.",
       .live = true,
       .alias = "front.level"});
  reader.declare(
      {.key = "tips.lag",
       .label = "Lag",
       .unit = "ms",
       .initial = 5.0,
       .minimum = 0.5,
       .maximum = 50,
       .help = "The time constant of the lagging average, which tells a wave's front from its back.",
       .live = true,
       .alias = "front.lag"});
  reader.declare(
      {"tips.shortest_life", "Shortest life", "ms", 10.0, 0, 100,
       "A tip counts once it has lasted this long, or up to ten times as long if it is born beside another.",
       true});
  reader.declare(
      {"tips.trail", "Trail", "ms", 500.0, 0, 5000, "How much of each tip's path is drawn.", true});
  reader.declare(
      measurementSwitch("measure.filaments", "Filaments",
                        "Their number and length, every 5 ms. In a sheet, each tip is one without length."));
}

void Rotors::update(const Parameters& parameters) {
  // Every length of a wave goes with the square root of diffusion; these hold at 0.1 mm²/ms.
  const double lengthScale = std::sqrt(parameters.number("tissue.diffusion") / 0.1);
  const double nearby = std::max(2 * lengthScale, 3 * grid().spacing);
  tracker_.setRules({.spacing = domain().mesh ? 1 : grid().spacing,
                     .origin = domain().mesh ? Point() : grid().origin,
                     .isInSpace = domain().mesh != nullptr,
                     .period = {domain().periodic.x ? grid().nx * grid().spacing : HUGE_VAL,
                                domain().periodic.y ? grid().ny * grid().spacing : HUGE_VAL},
                     .nearby = nearby,
                     .farthest = 8 * nearby,
                     .lifeToCount = clock().tickAt(parameters.number("tips.shortest_life")),
                     .offshootLife = clock().tickAt(10 * parameters.number("tips.shortest_life")),
                     .longestAbsence = clock().tickAt(6),
                     .trailLength = clock().tickAt(parameters.number("tips.trail"))});
  countsFilaments_ = parameters.text("measure.filaments") == "on";
}

void Rotors::countFilamentsAt(Tick tick) {
  constexpr double interval = 5;
  if (!countsFilaments_) {
    filaments_ = {NAN, NAN};
  } else if (tick > 0 && tick % clock().ticksIn(interval) == 0) {
    filaments_ = domain().dimensions() == 3 ? countFilaments(tissue().filamentSegments()->values(), domain())
                                            : FilamentCount{count(), 0};
  }
}

void Rotors::record(Tick tick, const Observation& observation, Sample& sample) {
  hasTooMany_ = observation.tooManyTips;
  if (hasTooMany_) {
    notifyOnce(
        "too many",
        fmt::format("There are too many tips to count at {:g} ms, so their number is left empty and their "
                    "paths end. The grid may be too coarse for these waves.",
                    clock().timeAt(tick)));
  }
  tracker_.add(tick, domain().mesh ? withoutTwins(observation.tips, 3 * grid().spacing) : observation.tips);
  if (tracker_.isLogFull()) {
    notifyOnce(
        "log",
        fmt::format("tips.csv and tip_paths.csv end at {:g} ms, because they hold at most {} positions. "
                    "The number of tips and tip_period_ms go on.",
                    clock().timeAt(tick), TipTracker::mostSightings));
  }
  if (hasTips(domain())) sample.tips = count();
  countFilamentsAt(tick);
  sample.filaments = filaments_.count;
  sample.filamentLength = filaments_.length;
}

void Rotors::drawInto(Overlay& overlay) const {
  // A solid shows its filaments, and would hide tips that lie inside it.
  if (domain().dimensions() != 2) return;
  if (tracker_.count() > 0)
    overlay.caption = fmt::format("{} rotor{}", tracker_.count(), tracker_.count() == 1 ? "" : "s");
  if (hasTooMany_) overlay.caption = "too many rotors";
  tracker_.drawInto(overlay);
}

void Rotors::addTables(std::vector<DataTable>& tables) {
  if (!hasTips(domain())) return;
  for (DataTable& table : tracker_.tables(clock())) tables.push_back(std::move(table));
}

void Rotors::addResults(Results& results) const {
  if (!hasTips(domain())) return;
  results.emplace_back("tips", count());
  results.emplace_back("tip_period_ms", tracker_.period() * clock().timeAt(1));
}

void Rotors::save(Snapshot& snapshot) const {
  tracker_.save(snapshot);
  if (hasTooMany_) snapshot.put("tips/too_many", std::vector<std::uint8_t>{1});
  snapshot.put("filaments", std::vector{filaments_.count, filaments_.length},
               {.columns = {"count", "length_mm"}});
}

void Rotors::restore(const Snapshot& snapshot) {
  tracker_.restore(snapshot);
  hasTooMany_ = snapshot.contains("tips/too_many");
  const std::vector<double> saved = snapshot.get<double>("filaments");
  filaments_ = {saved.at(0), saved.at(1)};
}

}  // namespace rotorlab
