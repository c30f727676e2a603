#include "core/cardiac/tissue/format_one.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/cardiac/tissue/tissue.h"
#include "core/support/text.h"

namespace rotorlab {

namespace {

// The records whose bytes format 1 holds. Their layouts must never change.

struct OldStimulus {
  std::array<std::int32_t, 13> selection;
  double radius, strength, ceiling;
  std::int64_t start, length, period;
};

struct OldProbe {
  std::int32_t x, y, z;
  std::uint8_t isPlaced;
};

struct OldTrack {
  double x, y, z;
  std::int32_t sense, rank;
  std::int64_t born, seen;
  double angle, turns;
};

struct OldSighting {
  std::int32_t born, seen;
  std::int16_t rank, sense;
  float x, y, turns;
};

template <typename... Numbers>
void appendRow(std::vector<double>& table, Numbers... numbers) {
  (table.push_back(static_cast<double>(numbers)), ...);
}

std::optional<double> numberIn(const Settings& settings, const std::string& key) {
  return settings.contains(key) ? parseNumber(toText(settings.at(key).value)) : std::nullopt;
}

void roundToTicks(Event& event, const Clock& clock) {
  if (!event.arguments.contains("strength")) return;
  event.time = clock.timeAt(clock.tickAt(event.time));
  for (const char* key : {"duration", "period"}) {
    // A period of 0 is that of a single pulse.
    if (const std::optional<double> span = numberIn(event.arguments, key); span && *span > 0)
      event.arguments[key].value = clock.timeAt(clock.ticksIn(*span));
  }
}

/// Whether a region's saved value is only a copy of the tissue's, which it would inherit today.
bool isCopyOfTissue(const Scenario& scenario, const std::string& key) {
  const std::size_t cell = key.find(".cell.");
  if (cell == std::string::npos || !(key.starts_with("border.") || key.starts_with("region"))) return false;
  const auto isSame = [&, prefix = key.substr(0, cell + 1)](const std::string& own) {
    const Settings& saved = scenario.parameters;
    if (!saved.contains(own) || !saved.contains(prefix + own))
      return saved.contains(own) == saved.contains(prefix + own);
    return saved.at(own).value == saved.at(prefix + own).value;
  };
  const std::string own = key.substr(cell + 1);
  // A recorded slider moved only the tissue's own value, and has to replay so.
  const bool isMoved =
      std::ranges::any_of(scenario.events,
                          [&](const Event& event) { return event.arguments.contains(own); }) ||
      std::ranges::any_of(
          scenario.steps,
          [&](const LessonStep& step) { return step.set.contains(own) || step.compare.contains(own); }) ||
      (scenario.comparison && scenario.comparison->key == own);
  if (isMoved || !isSame(own)) return false;
  if (own == "cell.model" || own.starts_with("cell.prepace") || own.starts_with("cell.drug.")) return true;
  return isSame("cell.model") && isSame("cell.set");
}

void upgradeSheet(const Snapshot& old, const TissueSetup& setup, Snapshot& snapshot) {
  // A sheet held the model's states in its own units, and then the lagging potential.
  const CellModel& model = setup.mainCells().model();
  for (std::size_t state = 0; state <= model.states.size(); ++state) {
    std::vector<double> values = old.get<double>(fmt::format("state/{}", state));
    std::size_t array = tissue_array::ofCellState(state);
    if (state == 0 || state == model.states.size()) {
      array = state == 0 ? tissue_array::potential : tissue_array::lag;
      for (double& value : values) value = model.potential.toMillivolts(value);
    }
    snapshot.put(datasetOfArray(setup, array), std::move(values));
  }
  constexpr unsigned blockedBit = 16;
  constexpr unsigned obstacleBit = 32;
  std::vector<Label> labels;
  std::vector<std::size_t> blocked;
  for (const std::uint8_t links : old.get<std::uint8_t>("state/links")) {
    if ((links & blockedBit) != 0) blocked.push_back(labels.size());
    labels.push_back((links & obstacleBit) != 0 ? label::scar : label::tissue);
  }
  snapshot.put("state/labels", labels);
  snapshot.put("blocked_nodes", blocked);
  snapshot.put("tick", old.formatOneRecords<Tick>("tick"));
  snapshot.put("landmarks", std::vector<double>());
  snapshot.put("filaments", std::vector<double>(2, NAN));
}

void upgradeSolid(const Snapshot& old, const TissueSetup& setup, Snapshot& snapshot) {
  for (std::size_t array = 0; array < tissue_array::ofCellState(setup.mostStates()); ++array)
    snapshot.put(datasetOfArray(setup, array), old.get<double>(fmt::format("state/{}", array)));
  snapshot.put("state/labels", old.get<Label>("state/labels"));
  snapshot.put("coupled_labels", old.get<Label>("coupled labels"));
  snapshot.put("blocked_nodes", std::vector<std::int32_t>());
  snapshot.put("tick", old.formatOneRecords<Tick>("ticks"));
  snapshot.put("landmarks", old.get<double>("landmarks"));
  snapshot.put("filaments", old.formatOneRecords<double>("filaments"));
}

void upgradeStimuliAndProbes(const Snapshot& old, const Clock& clock, Snapshot& snapshot) {
  std::vector<double> stimuli;
  for (const OldStimulus& one : old.formatOneRecords<OldStimulus>("electrodes/stimuli")) {
    stimuli.insert(stimuli.end(), one.selection.begin(), one.selection.end());
    appendRow(stimuli, one.radius, one.strength, one.ceiling, clock.timeAt(one.start),
              clock.timeAt(one.length), clock.timeAt(one.period));
  }
  snapshot.put("stimuli", stimuli);
  std::vector<double> probes;
  int number = 0;
  for (const OldProbe& probe : old.formatOneRecords<OldProbe>("electrodes/probes")) {
    ++number;
    if (probe.isPlaced != 0) appendRow(probes, number, probe.x, probe.y, probe.z);
  }
  snapshot.put("probes", probes);
}

/// A solid had no tips.
void upgradeTips(const Snapshot& old, Snapshot& snapshot) {
  for (const char* name : {"tips/tracks", "tips/history"}) {
    std::vector<double> table;
    for (const OldTrack& track :
         old.contains(name) ? old.formatOneRecords<OldTrack>(name) : std::vector<OldTrack>())
      appendRow(table, track.x, track.y, track.sense, track.rank, track.born, track.seen, track.angle,
                track.turns);
    snapshot.put(name, table);
  }
  std::vector<double> table;
  for (const OldSighting& one :
       old.contains("tips/log") ? old.formatOneRecords<OldSighting>("tips/log") : std::vector<OldSighting>())
    appendRow(table, one.born, one.seen, one.rank, one.sense, one.x, one.y, one.turns);
  snapshot.put("tips/log", table);
}

void upgradeInstruments(const Snapshot& old, const Domain& domain, Snapshot& snapshot) {
  snapshot.put("electrodes", old.formatOneRecords<double>("instruments/electrodes"));
  std::vector<double> line = old.formatOneRecords<double>("instruments/line");
  line.at(6) = line.at(7);  // The last time takes the place of a flag for whether there was a line.
  snapshot.put("space_time/line", line);
  snapshot.put("space_time/Vm", old.get<float>("instruments/space-time"));
  snapshot.put("phase_plane", old.get<float>("instruments/phase plane"));
  if (old.contains("maps/samples")) {
    snapshot.put("maps/spectra_duration",
                 std::vector{old.formatOneRecords<std::int64_t>("maps/progress").at(2)});
    snapshot.put("maps/samples", old.get<std::uint8_t>("maps/samples"));
    snapshot.put("maps/sums", old.get<float>("maps/sums"));
  }
  if (!old.contains("maps/timings")) return;
  // Five arrays: the previous potential, its lag, activation, cycle length and duration.
  const std::vector<float> timings = old.get<float>("maps/timings");
  const auto part = [&](std::ptrdiff_t index) {
    const std::ptrdiff_t nodes = std::ssize(timings) / 5;
    return std::vector<float>(timings.begin() + index * nodes, timings.begin() + (index + 1) * nodes);
  };
  if (!domain.grid.isSolid()) snapshot.put("activation", part(2));
  snapshot.put(TissueMaps::savedTimings[Recorder::Previous], part(0));
  snapshot.put(TissueMaps::savedTimings[Recorder::Activation], snapshot.get<float>("activation"));
  snapshot.put(TissueMaps::savedTimings[Recorder::Cycle], part(3));
  snapshot.put(TissueMaps::savedTimings[Recorder::Duration], part(4));
}

}  // namespace

void upgradeCardiacScenario(Scenario& scenario) {
  const double ticks = numberIn(scenario.parameters, "solver.ticks_per_ms").value_or(1);
  const Clock clock{"ms", static_cast<int>(std::clamp(ticks, 1.0, 100.0))};
  for (Event& event : scenario.events) roundToTicks(event, clock);
  for (LessonStep& step : scenario.steps) {
    if (step.click) roundToTicks(*step.click, clock);
  }
  Settings kept;
  for (const auto& entry : scenario.parameters) {
    if (!isCopyOfTissue(scenario, entry.first)) kept.insert(entry);
  }
  scenario.parameters = std::move(kept);
}

Snapshot upgradeCardiacSnapshot(const Snapshot& formatOne, const TissueSetup& setup, const Clock& clock) {
  Snapshot snapshot;
  (formatOne.contains("state/links") ? upgradeSheet : upgradeSolid)(formatOne, setup, snapshot);
  upgradeStimuliAndProbes(formatOne, clock, snapshot);
  upgradeTips(formatOne, snapshot);
  upgradeInstruments(formatOne, *setup.domain, snapshot);
  return snapshot;
}

}  // namespace rotorlab
