#include "core/cardiac/measure/tissue_maps.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "core/cardiac/measure/activation_maps.h"
#include "core/geometry/vectors.h"
#include "core/simulation/agenda.h"
#include "core/simulation/field_data.h"

namespace rotorlab {

namespace {

constexpr std::int64_t spectrumMilliseconds = Recorder::spectrumSamples * Recorder::millisecondsASample;
constexpr const char* savedUnderWay = "maps/under_way";

std::pair<double, double> roundedOutwards(double low, double high) {
  const double unit = std::pow(10.0, std::floor(std::log10(std::max(high - low, 1e-3) / 3)));
  return {std::floor(low / unit) * unit, std::ceil(high / unit + 0.01) * unit};
}

/// A range in round numbers that leaves out the lowest and highest 2 %, since a few outliers would take the
/// whole colour bar.
std::pair<double, double> usualRangeOf(const std::vector<float>& values) {
  std::vector<float> some;
  for (std::size_t node = 0; node < values.size(); node += 1 + values.size() / 4000) {
    if (std::isfinite(values[node])) some.push_back(values[node]);
  }
  if (some.empty()) return {0, 1};
  std::ranges::sort(some);
  const auto skipped = static_cast<std::size_t>(0.02 * static_cast<double>(some.size()));
  const double high = some[some.size() - 1 - skipped];
  const double low = std::min<double>(some[skipped], 0.9 * high);
  return roundedOutwards(low, high);
}

/// Up to the latest activation, and back to the earliest or for `span` ms.
std::pair<double, double> rangeOfActivations(const std::vector<float>& times, double span) {
  double earliest = HUGE_VAL;
  double latest = 1;
  for (const double time : times) {
    earliest = std::fmin(earliest, time);
    latest = std::fmax(latest, time);
  }
  return roundedOutwards(std::clamp(earliest, latest - span, latest - 1), latest);
}

}  // namespace

void TissueMaps::declare(ParameterReader& reader, const Domain& domain, double repolarised) {
  reader.declare(
      measurementSwitch("measure.maps", "Maps",
                        "Activation, duration, velocity, cycle length and phase at every node. Showing "
                        "one of them switches this on."));
  reader.declare(measurementSwitch("measure.spectrum", "Spectra",
                                   "The last 2.56 s at every node, for the map of the dominant frequency."));
  reader.declare(measurementSwitch("measure.beats", "Every beat",
                                   "The activation and the duration of every beat at every node, for "
                                   "beats.h5 and the map of alternans. It switches the maps on too."));
  reader.declare({"activation.level", "Activation level", "mV", -40.0, -100, 50,
                  "A node fires when its potential rises through this.", true});
  reader.declare({"activation.span", "Span of the map", "ms",
                  domain.grid.isSolid() && !domain.source ? 200.0 : 1000.0, 1, 1000,
                  "How far back the colours of the activation map reach, at the most.", true});
  reader.declare(
      {"measure.repolarised", "Repolarised at", "mV",
       std::isfinite(repolarised) ? std::clamp(std::round(10 * repolarised) / 10, -150.0, 50.0) : -70, -150,
       50,
       "An action potential ends when it falls through this. Unless you set it, it is 90 % of the way back "
       "to rest for each node's own cell, and follows the sliders.",
       true});
}

FieldInfo TissueMaps::infoOf(Map map, const Domain& domain) {
  static const std::array<FieldInfo, all.size()> infos = {
      {{"activation", "Activation time", "ms", 0, 1, true},
       {"apd", "Duration (APD)", "ms"},
       {"velocity", "Conduction velocity", "mm/ms"},
       {"cycle", "Cycle length", "ms"},
       {"phase", "Phase", "rad", -std::numbers::pi, std::numbers::pi},
       {"frequency", "Dominant frequency", "Hz"},
       {"alternans", "Alternans of the duration", "ms"}}};
  FieldInfo info = infos.at(static_cast<std::size_t>(map));
  info.isCyclic = map == Map::Phase;
  if (map != Map::Activation || !domain.grid.isSolid())
    info.needs = map == Map::Frequency ? "measure.spectrum" : "measure.maps";
  if (map == Map::Alternans) info.needs = "measure.beats";
  return info;
}

void TissueMaps::update(const Parameters& parameters) {
  takesBeats_ = parameters.text("measure.beats") == "on";
  takesTimings_ = takesBeats_ || parameters.text("measure.maps") == "on";
  takesSpectra_ = parameters.text("measure.spectrum") == "on";
  hasTimings_ = hasTimings_ && takesTimings_;
  hasSpectra_ = hasSpectra_ && takesSpectra_;
  activationLevel_ = static_cast<float>(parameters.number("activation.level"));
  givenLevel_ = static_cast<float>(parameters.number("measure.repolarised"));
  levelFollowsCells_ = !parameters.isChosen("measure.repolarised");
  levelsAreStale_ = true;
  activationSpan_ = parameters.number("activation.span");
}

void TissueMaps::forgetWaves() {
  hasTimings_ = hasSpectra_ = false;
}

void TissueMaps::chooseLevels() {
  LoneCells cells = tissue().loneCells();
  if (!levelFollowsCells_) cells.repolarised = {givenLevel_};
  for (float& level : cells.repolarised) level = std::isnan(level) ? givenLevel_ : level;
  highestLevel_ = std::ranges::max(cells.repolarised);
  recorder_->setRepolarisedLevels(cells.repolarised.size() > 1 ? cells.repolarised : std::vector<float>());

  if (levelFollowsCells_ && cells.restIsAssumed) {
    notifyOnce("assumed rest",
               "On its own, a cell of this tissue repolarises very late or never. Its APD ends at a level "
               "that is taken from its initial potential, and is empty until it falls to that. "
               "measure.repolarised sets another level.");
  }
  if (!levelFollowsCells_ && cells.highestRest > givenLevel_ - 1) {
    notifyOnce(
        "repolarised level",
        fmt::format("Some cells rest at {:.1f} mV, so with measure.repolarised = {:g} mV their APD is too "
                    "long or missing. Raise it, or leave it out so that it follows the cells.",
                    cells.highestRest, givenLevel_));
  }
  if (cells.highestRest >= activationLevel_ || cells.lowestPeak <= activationLevel_) {
    notifyOnce(
        "activation level",
        fmt::format("Some cells may never rise through activation.level = {:g} mV, and so be missing from "
                    "the maps: the highest rest is {:.1f} mV, and the lowest peak {:.1f} mV.",
                    activationLevel_, cells.highestRest, cells.lowestPeak));
  }
}

void TissueMaps::prepare() {
  const std::size_t nodes = domain().nodeCount();
  if (takesTimings_ && std::exchange(levelsAreStale_, false)) chooseLevels();
  if (takesTimings_ && !std::exchange(hasTimings_, true)) {
    recorder_->writeTimings(std::vector<float>(Recorder::ArrayCount * nodes, NAN));
    takeTimings(0);  // With no potential before, this crosses no level, and only notes the present one.
  }
  if (takesSpectra_ && !std::exchange(hasSpectra_, true)) {
    recorder_->writeSpectra(std::vector<std::uint8_t>(Recorder::spectrumSamples * nodes),
                            std::vector<float>(nodes));
    millisecondsInSpectra_ = 0;
    frequencies_.reset();
    rhythm_ = {};
  }
}

void TissueMaps::takeTimings(double now) {
  recorder_->updateTimings(*tissue().array(tissue_array::potential),
                           *tissue().array(tissue_array::activation),
                           {static_cast<float>(now), static_cast<float>(clock().timeAt(1)), highestLevel_});
  constexpr double coarseFrom = 131'072;  // From here on, floats are 1/64 ms apart or more.
  if (now >= coarseFrom) {
    notifyOnce("late times",
               "After 131 s, activation times are rounded to 0.016 ms or more, which makes the velocity map "
               "noisy by about 1 % for a wave that takes 1 ms from node to node, and more for a faster one.");
  }
}

void TissueMaps::checkRhythm(double now, double centre) {
  constexpr double lowest = 3 * Recorder::frequencyStep;
  constexpr double highest = Recorder::frequencyCount * Recorder::frequencyStep;
  constexpr int beatsOfARhythm = 10;  // Beside a core, one turn may cross the level twice.
  const bool fires =
      std::exchange(rhythm_.potential, centre) < activationLevel_ && centre >= activationLevel_;
  if (!fires) return;
  const double frequency = 1000 / (now - std::exchange(rhythm_.lastBeat, now));
  rhythm_.fastBeats = frequency > highest ? rhythm_.fastBeats + 1 : 0;
  if (frequency < lowest || rhythm_.fastBeats == beatsOfARhythm) {
    notifyOnce(
        "spectrum",
        fmt::format("The centre beats at {:.3g} Hz, but spectra reach only from {:g} to {:g} Hz, so the "
                    "dominant frequency is false or missing. Use the cycle map, with measure.maps.",
                    frequency, lowest, highest));
  }
}

void TissueMaps::record(Tick tick, const Observation& observation, Sample& /*sample*/) {
  if (hasTimings_) takeTimings(clock().timeAt(tick));
  if (tick % clock().ticksIn(BeatLog::millisecondsBetweenLooks) == 0) lookForBeats(beats_);
  if (!hasSpectra_ || tick % clock().ticksPerUnit != 0) return;
  checkRhythm(clock().timeAt(tick), observation.potentials[0]);
  const auto slot =
      static_cast<int>(millisecondsInSpectra_ % spectrumMilliseconds / Recorder::millisecondsASample);
  recorder_->accumulateSpectra(*tissue().array(tissue_array::potential),
                               ++millisecondsInSpectra_ % Recorder::millisecondsASample == 0 ? slot : -1);
}

void TissueMaps::lookForBeats(BeatLog& log) {
  if (takesBeats_ && hasTimings_)
    log.add(recorder_->readTimings(Recorder::Activation), recorder_->readTimings(Recorder::Duration));
}

BeatLog TissueMaps::beatsUpToNow() {
  BeatLog log = beats_;
  lookForBeats(log);
  return log;
}

std::optional<Cubes> TissueMaps::beatsOfNodes() {
  if (!plansBeats_) return std::nullopt;
  const BeatLog log = beatsUpToNow();
  const NodeColumns columns(grid(), &domain().nodeAtPlace,
                            domain().isInsideSurface ? nullptr : domain().fileMesh.get());
  Cubes cubes{.arrays = columns.coordinates, .extension = ".h5", .name = "beats"};
  for (const auto& [name, rows] :
       {std::pair{"activation_ms", &log.activations()}, {"apd_ms", &log.durations()}}) {
    Cube& cube = cubes.arrays.emplace_back(
        Cube{.name = name,
             .size = {static_cast<int>(columns.indices.size()), static_cast<int>(rows->size()), 1},
             .unit = "ms",
             .dimensions = 2});
    for (const std::vector<float>& row : *rows)
      std::ranges::copy(columns.rowOf(row), std::back_inserter(cube.values));
  }
  return cubes;
}

bool TissueMaps::isPlanned(Map map) const {
  if (map == Map::Alternans) return plansBeats_;
  return map == Map::Frequency ? plansSpectra_ : plansTimings_;
}

bool TissueMaps::isAvailable(Map map) const {
  return map == Map::Frequency ? hasSpectra_ && millisecondsInSpectra_ >= spectrumMilliseconds : hasTimings_;
}

std::string TissueMaps::progressOf(Map map, const Field& values) const {
  if (map != Map::Frequency || isAvailable(map))
    return std::ranges::all_of(values.values(), [](float value) { return std::isnan(value); })
               ? "waiting for a wave"
               : "";
  return fmt::format("ready in {} ms", spectrumMilliseconds - (hasSpectra_ ? millisecondsInSpectra_ : 0));
}

std::vector<float> TissueMaps::copyOf(std::size_t array) const {
  const std::shared_ptr<const Field> field = tissue().array(array);
  return {field->values().begin(), field->values().end()};
}

std::vector<float> TissueMaps::valuesOf(Map map) {
  if (map == Map::Activation) return copyOf(tissue_array::activation);
  if (map == Map::Alternans) return beatsUpToNow().alternans(domain().nodeCount());
  if (map == Map::Cycle) return recorder_->readTimings(Recorder::Cycle);
  if (map == Map::Velocity)
    return velocitiesOf(*tissue().coupling().regions(), tissue().conductedActivations());
  if (map == Map::Phase) return phasesOf(valuesOf(Map::Activation), valuesOf(Map::Cycle), tissue().now());
  if (map == Map::Frequency) {
    const std::int64_t samples = millisecondsInSpectra_ / Recorder::millisecondsASample;
    if (!frequencies_ || frequencies_->first != samples)
      frequencies_ = {samples, recorder_->dominantFrequencies(
                                   static_cast<int>(samples % std::int64_t{Recorder::spectrumSamples}))};
    return frequencies_->second;
  }
  std::vector<float> durations = recorder_->readTimings(Recorder::Duration);
  for (float& duration : durations) duration = std::abs(duration);
  return durations;
}

std::vector<float> TissueMaps::valuesOrNone(Map map) {
  const bool hasValues = map == Map::Activation ? needsActivations() : isAvailable(map);
  return hasValues ? valuesOf(map) : std::vector<float>(domain().nodeCount(), NAN);
}

void TissueMaps::planResults(const Agenda& agenda) {
  plansBeats_ = agenda.switchesOn("measure.beats");
  plansTimings_ = plansBeats_ || agenda.switchesOn("measure.maps");
  plansSpectra_ = agenda.switchesOn("measure.spectrum");
}

std::shared_ptr<const Field> TissueMaps::field(Map map, FieldInfo& info) {
  std::vector<float> values = valuesOrNone(map);
  if (map != Map::Phase)
    std::tie(info.minimum, info.maximum) =
        map == Map::Activation ? rangeOfActivations(values, activationSpan_) : usualRangeOf(values);
  if (map == Map::Alternans) {
    // 0 lies in the middle of the colours, so that the two signs can be told apart.
    info.maximum = std::max({1.0, info.maximum, -info.minimum});
    info.minimum = -info.maximum;
  }
  return std::make_shared<HostField>(std::move(values));
}

std::optional<Cubes> TissueMaps::cubes() {
  if (domain().mesh) return std::nullopt;
  const Placement& placement = domain().placement;
  Cubes cubes{.spacing = pointOf(grid().spacing * vectorOf(placement.scale)),
              .extension = ".vti",
              .name = "maps",
              .placement = {placement.origin, placement.axes}};
  for (const Map map : all) {
    if (isPlanned(map))
      cubes.arrays.push_back(cubeOf(columnKeyOf(infoOf(map, domain())), HostField(valuesOrNone(map)), grid(),
                                    &domain().nodeAtPlace));
  }
  return cubes.arrays.empty() ? std::nullopt : std::optional(std::move(cubes));
}

std::vector<MeshArrays> TissueMaps::filesOnMesh() {
  if (!domain().fileMesh) return {};
  const FileMesh& onFile = *domain().fileMesh;
  MeshArrays maps{"maps.vtu", onFile.mesh};
  for (const Map map : all) {
    if (map == Map::Activation || isPlanned(map))
      maps.arrays.push_back(onFile.arrayOf(columnKeyOf(infoOf(map, domain())), valuesOrNone(map)));
  }
  const MeshArrays times{"activation.dat", onFile.mesh, {maps.arrays[0]}};
  // The tags come along, so that a map can be shown by region.
  if (const auto& source = domain().source; source && source->arrays.contains("tag"))
    maps.arrays.push_back(*source->arrays.at("tag"));
  return {std::move(maps), times};
}

void TissueMaps::addTables(std::vector<DataTable>& tables) {
  // A solid has too many nodes for a CSV file.
  const std::optional<Cubes> maps = grid().isSolid() ? std::nullopt : cubes();
  if (!maps) return;
  DataTable table{"maps", {{"x_mm"}, {"y_mm"}}, Series(2 + maps->arrays.size())};
  for (const Cube& cube : maps->arrays) table.columns.push_back({cube.name});
  for (std::size_t node = 0; node < domain().nodeCount(); ++node) {
    std::vector<double> row = {domain().positionOf(node).x, domain().positionOf(node).y};
    for (const Cube& cube : maps->arrays) row.push_back(cube.values[node]);
    table.rows.addRow(row);
  }
  tables.push_back(std::move(table));
}

void TissueMaps::noteDoubtfulMaps() {
  constexpr double shortestBeat = 20;
  if (tissue().now() > shortestBeat &&
      std::ranges::none_of(valuesOf(Map::Activation), [](float time) { return std::isfinite(time); })) {
    notifyOnce("no wave",
               fmt::format("Up to {:g} ms no node has fired, so the maps are empty. If there was a stimulus, "
                           "it was too weak, too short or too small: it must cover a millimetre or two.",
                           tissue().now()));
  }
  if (const double cycle = medianOfMap(valuesOf(Map::Cycle)); cycle < shortestBeat) {
    notifyOnce(
        "short cycles",
        fmt::format(
            "The median cycle of {:.3g} ms is no rhythm. Some nodes rose through activation.level twice in "
            "one beat, as where a wave nearly blocks, and the activation map has the later time.",
            cycle));
  }
}

Results TissueMaps::medians() {
  Results results;
  for (const Map map : all) {
    if (map == Map::Activation || map == Map::Phase || !isPlanned(map)) continue;
    results.emplace_back("median/" + columnKeyOf(infoOf(map, domain())), medianOfMap(valuesOrNone(map)));
  }
  // A median says little without knowing how much of the tissue it speaks for.
  for (const auto& [map, key] :
       {std::pair{Map::Activation, "fired_percent"}, {Map::Duration, "repolarised_percent"}}) {
    if (!isPlanned(Map::Duration)) continue;
    const auto known =
        std::ranges::count_if(valuesOrNone(map), [](float value) { return std::isfinite(value); });
    const std::size_t nodes = std::max<std::size_t>(tissue().coupling().regions()->tissueCount(), 1);
    results.emplace_back(key, 100.0 * static_cast<double>(known) / static_cast<double>(nodes));
  }
  if (plansBeats_) {
    std::vector<float> known = valuesOrNone(Map::Alternans);
    std::erase_if(known, [](float value) { return std::isnan(value); });
    results.emplace_back("alternans/lowest_ms", known.empty() ? NAN : std::ranges::min(known));
    results.emplace_back("alternans/highest_ms", known.empty() ? NAN : std::ranges::max(known));
  }
  if (hasTimings_) noteDoubtfulMaps();
  return results;
}

void TissueMaps::save(Snapshot& snapshot) const {
  beats_.save(snapshot);
  for (std::uint8_t array = 0; array < Recorder::ArrayCount && hasTimings_; ++array) {
    std::vector<float> values = recorder_->readTimings(static_cast<Recorder::Array>(array));
    if (array == Recorder::Duration) {
      std::vector<std::uint8_t> isUnderWay(values.size());
      std::ranges::transform(values, isUnderWay.begin(), [](float duration) { return duration < 0; });
      snapshot.put(savedUnderWay, std::move(isUnderWay));
      for (float& duration : values) duration = std::abs(duration);
    }
    snapshot.put(savedTimings[array], std::move(values), {.unit = array == Recorder::Previous ? "mV" : "ms"});
  }
  if (!hasSpectra_) return;
  const auto [samples, sums] = recorder_->readSpectra();
  snapshot.put("maps/spectra_duration", std::vector{millisecondsInSpectra_}, {.unit = "ms"});
  snapshot.put("maps/samples", samples,
               {.unit = fmt::format("mV above {}", Recorder::lowestPotential),
                .shape = {sums.size(), Recorder::spectrumSamples}});
  snapshot.put("maps/sums", sums, {.unit = "mV"});
}

void TissueMaps::restore(const Snapshot& snapshot) {
  beats_.restore(snapshot, domain().nodeCount());
  hasTimings_ = snapshot.contains(savedTimings[0]);
  hasSpectra_ = snapshot.contains("maps/samples");
  frequencies_.reset();
  rhythm_ = {};
  if (hasTimings_) {
    std::vector<float> timings;
    for (const char* name : savedTimings)
      std::ranges::copy(snapshot.get<float>(name), std::back_inserter(timings));
    const std::size_t nodes = timings.size() / Recorder::ArrayCount;
    // In a checkpoint without these flags, the potential tells where an action potential is under way.
    const std::vector<std::uint8_t> isUnderWay = snapshot.contains(savedUnderWay)
                                                     ? snapshot.get<std::uint8_t>(savedUnderWay)
                                                     : std::vector<std::uint8_t>();
    for (std::size_t node = 0; node < nodes; ++node) {
      if (isUnderWay.empty() ? timings[node] > givenLevel_ : isUnderWay.at(node) != 0)
        timings[Recorder::Duration * nodes + node] *= -1;
    }
    recorder_->writeTimings(timings);
  }
  if (!hasSpectra_) return;
  millisecondsInSpectra_ = snapshot.get<std::int64_t>("maps/spectra_duration").at(0);
  recorder_->writeSpectra(snapshot.get<std::uint8_t>("maps/samples"), snapshot.get<float>("maps/sums"));
}

}  // namespace rotorlab
