#include "core/cardiac/measure/beat_log.h"

#include <cmath>

namespace rotorlab {

namespace {

constexpr const char* savedBeatStarts = "beats/activation";
constexpr const char* savedBeatDurations = "beats/duration";

}  // namespace

void BeatLog::add(std::span<const float> activations, std::span<const float> durations) {
  counts_.resize(activations.size());
  for (std::size_t node = 0; node < activations.size(); ++node) {
    if (std::isnan(activations[node])) continue;
    std::uint32_t& count = counts_[node];
    const bool isNew = count == 0 || activations_[count - 1][node] != activations[node];
    // The beat before may have ended since the last look. The recorder then keeps its duration as a negative.
    if (isNew && count > 0 && durations[node] < 0) durations_[count - 1][node] = -durations[node];
    if (isNew && ++count > activations_.size()) {
      activations_.emplace_back(activations.size(), NAN);
      durations_.emplace_back(activations.size(), NAN);
    }
    activations_[count - 1][node] = activations[node];
    if (durations[node] > 0) durations_[count - 1][node] = durations[node];
  }
}

std::vector<float> BeatLog::alternans(std::size_t nodes) const {
  std::vector<float> map(nodes, NAN);
  for (std::size_t node = 0; node < counts_.size(); ++node) {
    std::size_t last = counts_[node];
    if (last > 0 && std::isnan(durations_[last - 1][node])) --last;
    if (last >= 2)
      map[node] = (last % 2 == 0 ? 1.0F : -1.0F) * (durations_[last - 1][node] - durations_[last - 2][node]);
  }
  return map;
}

void BeatLog::save(Snapshot& snapshot) const {
  if (activations_.empty()) return;
  for (const auto& [name, rows] :
       {std::pair{savedBeatStarts, &activations_}, {savedBeatDurations, &durations_}}) {
    std::vector<float> values;
    for (const std::vector<float>& row : *rows) values.insert(values.end(), row.begin(), row.end());
    snapshot.put(name, std::move(values), {.unit = "ms", .shape = {rows->size(), counts_.size()}});
  }
}

void BeatLog::restore(const Snapshot& snapshot, std::size_t nodes) {
  *this = {};
  if (!snapshot.contains(savedBeatStarts)) return;
  for (const auto& [name, rows] :
       {std::pair{savedBeatStarts, &activations_}, {savedBeatDurations, &durations_}}) {
    const std::vector<float> values = snapshot.get<float>(name);
    for (std::span<const float> rest = values; rest.size() >= nodes; rest = rest.subspan(nodes))
      rows->emplace_back(rest.begin(), rest.first(nodes).end());
  }
  durations_.resize(activations_.size(), std::vector<float>(nodes, NAN));
  counts_.resize(nodes);
  for (const std::vector<float>& row : activations_) {
    for (std::size_t node = 0; node < nodes; ++node) counts_[node] += std::isnan(row[node]) ? 0 : 1;
  }
}

}  // namespace rotorlab
