#include "core/cardiac/measure/tip_tracker.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <tuple>
#include <utility>

#include "core/simulation/record_table.h"

namespace rotorlab {
namespace {

constexpr std::size_t mostTrailPoints = 40'000;
/// For the rows of the tracks, the history and the log, in that order.
constexpr const char* savedHeights = "tips/z";

int colourOf(int sense) {
  return sense > 0 ? neutralColour : accentColour;
}

auto trackTable(const char* name) {
  return recordTable(name,
                     {"x_mm", "y_mm", "clockwise", "rank", "born_tick", "seen_tick", "angle_rad", "turns"},
                     [](auto& track) {
                       return std::tie(track.position.x, track.position.y, track.sense, track.rank,
                                       track.born, track.seen, track.angle, track.turns);
                     });
}

auto sightingTable() {
  return recordTable(
      "tips/log", {"born_tick", "seen_tick", "rank", "clockwise", "x_mm", "y_mm", "turns"},
      [](auto& one) { return std::tie(one.born, one.seen, one.rank, one.sense, one.x, one.y, one.turns); });
}

auto offshootTable() {
  return recordTable(
      "tips/offshoots", {"born_tick", "rank", "parent_born_tick", "parent_rank"}, [](auto& one) {
        return std::tie(one.first.first, one.first.second, one.second.first, one.second.second);
      });
}

/// Each row is one of the numbers of a tip's timer.
auto timerTable() {
  return recordTable("tips/timers", {"born_tick", "rank", "number"},
                     [](auto& one) { return std::tie(one.first.first, one.first.second, one.second); });
}

using Candidate = std::tuple<double, std::size_t, std::size_t>;

}  // namespace

double TipTracker::distance(Point a, Point b) const {
  const auto shorterWay = [](double apart, double period) {
    return std::min(std::abs(apart), period - std::abs(apart));
  };
  const double x = shorterWay(a.x - b.x, rules_.period.x);
  const double y = shorterWay(a.y - b.y, rules_.period.y);
  return std::sqrt(x * x + y * y + (a.z - b.z) * (a.z - b.z));
}

void TipTracker::add(Tick tick, std::vector<Tip> tips) {
  std::ranges::sort(tips, {}, [](const Tip& tip) { return std::tuple(tip.y, tip.x, tip.z, tip.sense); });
  const Tick born =
      tick == 0 ? -rules_.lifeToCount : tick;  // A spiral that a run starts with counts at once.
  std::vector<Track> found;
  found.reserve(tips.size());
  for (const Tip& tip : tips) {
    found.push_back(
        {{rules_.origin.x + tip.x * rules_.spacing, rules_.origin.y + tip.y * rules_.spacing, tip.z},
         tip.sense,
         static_cast<int>(found.size()),
         born,
         tick,
         tip.angle});
  }
  found = withoutClosePairs(std::move(found));

  link(found, tick, Standing::Counted, rules_.nearby);
  link(found, tick, Standing::Offshoot, rules_.nearby);
  handOver(tick);
  link(found, tick, Standing::Counted, rules_.farthest);
  link(found, tick, Standing::Young, rules_.nearby);
  link(found, tick, Standing::Offshoot, rules_.farthest);
  retireSucceeded(tick);
  std::erase_if(tracks_, [&](const Track& track) {
    return tick - track.seen > (counts(track) ? rules_.longestAbsence : 0);
  });
  if (tick > 0) adopt(found);
  tracks_.insert(tracks_.end(), found.begin(), found.end());
  releaseOffshoots();

  for (const Track& track : tracks_) {
    if (track.seen == tick && counts(track)) note(track);
  }
  while (!history_.empty() &&
         (tick - history_.front().seen >= rules_.trailLength || history_.size() > mostTrailPoints)) {
    history_.pop_front();
  }
}

void TipTracker::note(const Track& track) {
  const Sighting seen{static_cast<std::int32_t>(track.born), static_cast<std::int32_t>(track.seen),
                      static_cast<std::int16_t>(track.rank), static_cast<std::int16_t>(track.sense),
                      static_cast<float>(track.position.x),  static_cast<float>(track.position.y),
                      static_cast<float>(track.turns),       static_cast<float>(track.position.z)};
  history_.push_back(track);
  timers_[track.name()].add(seen.seen, seen.turns);
  if (!isLogFull()) log_.push_back(seen);
}

TipTracker::Standing TipTracker::standingOf(const Track& track) const {
  if (parents_.contains(track.name())) return Standing::Offshoot;
  return track.seen - track.born >= rules_.lifeToCount ? Standing::Counted : Standing::Young;
}

void TipTracker::Track::moveTo(const Track& place) {
  position = place.position;
  seen = place.seen;
  // At the ends of a long core the angle swings by up to half a turn at once, and always forwards.
  const double swing = -sense * (place.angle - angle) / (2 * std::numbers::pi);
  turns += std::remainder(swing - 1.0 / 6, 1) + 1.0 / 6;
  angle = place.angle;
}

void TipTracker::handOver(Tick tick) {
  for (Track& parent : tracks_) {
    if (parent.seen == tick || parents_.empty()) continue;
    const auto heir = std::ranges::find_if(tracks_, [&](const Track& track) {
      const auto kin = parents_.find(track.name());
      return track.seen == tick && track.sense == parent.sense && kin != parents_.end() &&
             kin->second == parent.name();
    });
    if (heir == tracks_.end()) continue;
    parent.moveTo(*heir);
    heir->sense = 0;
  }
  std::erase_if(tracks_, [](const Track& track) { return track.sense == 0; });
}

void TipTracker::adopt(const std::vector<Track>& newborn) {
  for (const Track& fresh : newborn) {
    double nearest = rules_.farthest;
    for (const Track& track : tracks_) {
      const double apart = distance(track.position, fresh.position);
      if (apart > nearest || standingOf(track) == Standing::Young) continue;
      nearest = apart;
      parents_[fresh.name()] = counts(track) ? track.name() : parents_.at(track.name());
    }
  }
}

void TipTracker::releaseOffshoots() {
  // The tip that is to cancel its parent hardly turns. If it turns by this much, the wave has really broken.
  constexpr double turnsOfARotor = 0.25;
  std::map<Name, const Track*> alive;
  for (const Track& track : tracks_) alive[track.name()] = &track;
  std::erase_if(timers_, [&](const auto& entry) { return !alive.contains(entry.first); });
  std::erase_if(parents_,
                [&](const auto& kin) { return !alive.contains(kin.first) || !alive.contains(kin.second); });
  std::set<Name> broken;
  for (const auto& [offshoot, parent] : parents_) {
    const Track& track = *alive.at(offshoot);
    if (track.sense != alive.at(parent)->sense && track.turns >= turnsOfARotor) broken.insert(parent);
  }
  std::erase_if(parents_, [&](const auto& kin) {
    const Track& track = *alive.at(kin.first);
    return broken.contains(kin.second) || track.seen - track.born >= rules_.offshootLife;
  });
}

std::vector<TipTracker::Track> TipTracker::withoutClosePairs(std::vector<Track> found) const {
  std::vector<Candidate> pairs;
  for (std::size_t a = 0; a < found.size(); ++a) {
    for (std::size_t b = a + 1; b < found.size() && found[b].position.y - found[a].position.y < rules_.nearby;
         ++b) {
      const double apart = distance(found[a].position, found[b].position);
      if (found[a].sense != found[b].sense && apart < rules_.nearby) pairs.emplace_back(apart, a, b);
    }
  }
  std::ranges::sort(pairs);
  for (const auto& [apart, a, b] : pairs) {
    if (found[a].sense != 0 && found[b].sense != 0) found[a].sense = found[b].sense = 0;
  }
  std::erase_if(found, [](const Track& track) { return track.sense == 0; });
  return found;
}

void TipTracker::link(std::vector<Track>& found, Tick tick, Standing standing, double reach) {
  std::vector<Candidate> links;
  for (std::size_t old = 0; old < tracks_.size(); ++old) {
    const Track& track = tracks_[old];
    if (track.seen == tick || standingOf(track) != standing) continue;
    for (std::size_t fresh = 0; fresh < found.size(); ++fresh) {
      const double apart = distance(track.position, found[fresh].position);
      if (track.sense == found[fresh].sense && apart <= reach) links.emplace_back(apart, old, fresh);
    }
  }
  std::ranges::sort(links);
  for (const auto& [apart, old, fresh] : links) {
    if (tracks_[old].seen == tick || found[fresh].sense == 0) continue;
    tracks_[old].moveTo(found[fresh]);
    found[fresh].sense = 0;
  }
  std::erase_if(found, [](const Track& track) { return track.sense == 0; });
}

void TipTracker::retireSucceeded(Tick tick) {
  for (const Track& successor : std::vector(tracks_)) {
    if (successor.seen != tick || tick - successor.born != rules_.lifeToCount || !counts(successor)) continue;
    const auto missing = std::ranges::find_if(tracks_, [&](const Track& track) {
      return track.seen < tick && counts(track) && track.sense == successor.sense;
    });
    if (missing != tracks_.end()) tracks_.erase(missing);
  }
}

void TipTracker::clear() {
  tracks_.clear();
  parents_.clear();
  timers_.clear();
  history_.clear();
}

int TipTracker::count() const {
  return static_cast<int>(std::ranges::count_if(tracks_, [&](const Track& track) { return counts(track); }));
}

void TipTracker::drawInto(Overlay& overlay) const {
  std::map<std::pair<Tick, int>, Trail> trails;
  for (const Track& point : history_) {
    Trail& trail = trails[{point.born, point.rank}];
    // A tip that crosses a periodic edge starts a new line.
    if (!trail.points.empty() && (std::abs(point.position.x - trail.points.back().x) > rules_.period.x / 2 ||
                                  std::abs(point.position.y - trail.points.back().y) > rules_.period.y / 2))
      overlay.trails.push_back(std::exchange(trail, {}));
    trail.colour = colourOf(point.sense);
    trail.points.push_back(point.position);
  }
  for (auto& entry : trails) overlay.trails.push_back(std::move(entry.second));
  for (const Track& track : tracks_) {
    if (counts(track))
      overlay.markers.push_back({.position = track.position, .colour = colourOf(track.sense)});
  }
}

double TipTracker::period() const {
  // Names sort by birth.
  const auto oldest =
      std::ranges::find_if(timers_, [](const auto& entry) { return !std::isnan(entry.second.period()); });
  return oldest == timers_.end() ? NAN : oldest->second.period();
}

std::map<TipTracker::Name, TurnTimer> TipTracker::timersOfLog() const {
  std::map<Name, TurnTimer> timers;
  for (const Sighting& seen : log_) timers[{seen.born, seen.rank}].add(seen.seen, seen.turns);
  return timers;
}

std::vector<DataTable> TipTracker::tables(const Clock& clock) const {
  DataTable points{"tips", {{"time_ms"}, {"tip"}, {"x_mm"}, {"y_mm"}, {"clockwise"}, {"turns"}}, Series(6)};
  if (rules_.isInSpace) points.columns.insert(points.columns.begin() + 4, {"z_mm"});
  points.rows = Series(points.columns.size());
  std::map<std::pair<int, int>, std::size_t> numbers;
  std::vector<Sighting> latest;
  for (const Sighting& seen : log_) {
    const std::size_t number = numbers.try_emplace({seen.born, seen.rank}, numbers.size()).first->second;
    latest.resize(numbers.size());
    latest[number] = seen;
    std::vector<double> row = {clock.timeAt(seen.seen),
                               static_cast<double>(number + 1),
                               seen.x,
                               seen.y,
                               1.0 * seen.sense,
                               seen.turns};
    if (rules_.isInSpace) row.insert(row.begin() + 4, seen.z);
    points.rows.addRow(row);
  }
  DataTable paths{
      "tip_paths",
      {{"tip"}, {"clockwise"}, {"born_ms"}, {"last_seen_ms"}, {"lifetime_ms"}, {"turns"}, {"period_ms"}},
      Series(7)};
  const std::map<Name, TurnTimer> timers = timersOfLog();
  for (const Sighting& last : latest) {
    const double born = clock.timeAt(std::max(last.born, 0));
    const double period = timers.at({last.born, last.rank}).period() * clock.timeAt(1);
    paths.rows.addRow({static_cast<double>(paths.rows.rowCount() + 1), 1.0 * last.sense, born,
                       clock.timeAt(last.seen), clock.timeAt(last.seen) - born, last.turns, period});
  }
  return {std::move(points), std::move(paths)};
}

void TipTracker::save(Snapshot& snapshot) const {
  trackTable("tips/tracks").put(snapshot, tracks_);
  trackTable("tips/history").put(snapshot, std::vector(history_.begin(), history_.end()));
  sightingTable().put(snapshot, log_);
  offshootTable().put(snapshot, std::vector<std::pair<Name, Name>>(parents_.begin(), parents_.end()));
  std::vector<std::pair<Name, double>> numbers;
  for (const auto& [name, timer] : timers_) {
    for (const double number : timer.numbers()) numbers.emplace_back(name, number);
  }
  timerTable().put(snapshot, numbers);
  if (!rules_.isInSpace) return;
  std::vector<double> heights;
  forEachHeight(*this, [&](double z) { heights.push_back(z); });
  snapshot.put(savedHeights, heights, {.unit = "mm"});
}

void TipTracker::restore(const Snapshot& snapshot) {
  tracks_ = trackTable("tips/tracks").get<Track>(snapshot);
  const std::vector<Track> history = trackTable("tips/history").get<Track>(snapshot);
  history_.assign(history.begin(), history.end());
  log_ = sightingTable().get<Sighting>(snapshot);
  if (rules_.isInSpace) {
    const std::vector<double> heights = snapshot.get<double>(savedHeights);
    std::size_t next = 0;
    forEachHeight(*this, [&]<typename Number>(Number& z) { z = static_cast<Number>(heights.at(next++)); });
  }
  parents_.clear();
  timers_.clear();
  if (!snapshot.contains(timerTable().name)) {
    // A checkpoint without timers has all that they need in its log.
    timers_ = timersOfLog();
    releaseOffshoots();
    return;
  }
  for (const auto& kin : offshootTable().get<std::pair<Name, Name>>(snapshot)) parents_.insert(kin);
  std::map<Name, std::vector<double>> numbers;
  for (const auto& [name, number] : timerTable().get<std::pair<Name, double>>(snapshot))
    numbers[name].push_back(number);
  for (const auto& [name, own] : numbers) timers_.try_emplace(name, own);
}

}  // namespace rotorlab
