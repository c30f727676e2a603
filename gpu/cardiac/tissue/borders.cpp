#include "gpu/cardiac/tissue/borders.h"

#include "core/support/stopwatch.h"

namespace rotorlab {

Borders::Borders(std::deque<TissuePart>& parts, Team* team) : parts_(&parts), team_(team) {
  for (TissuePart& from : parts) {
    for (TissuePart& to : parts) {
      const NodeRange shared = from.own().within(to.held());
      if (&from != &to && shared.size() > 0) borders_.push_back({&from, &to, shared});
    }
  }
  if (team_ != nullptr) addThoseOfTheTeam(parts.front());
}

void Borders::addThoseOfTheTeam(TissuePart& part) {
  std::vector<double> ends;
  for (const std::int64_t end : {part.own().begin, part.own().end, part.held().begin, part.held().end})
    ends.push_back(static_cast<double>(end));
  std::vector<double> all;
  for (const std::vector<double>& ofRank : team_->collect(ends))
    all.insert(all.end(), ofRank.begin(), ofRank.end());
  team_->broadcast(all);
  const auto rangeAt = [&](std::size_t first) {
    return NodeRange{static_cast<std::int64_t>(all.at(first)), static_cast<std::int64_t>(all.at(first + 1))};
  };
  for (std::size_t rank = 0; rank < team_->count(); ++rank) {
    if (rank == team_->own()) continue;
    if (const NodeRange sent = part.own().within(rangeAt(4 * rank + 2)); sent.size() > 0)
      borders_.push_back({&part, nullptr, sent, rank});
    if (const NodeRange needed = rangeAt(4 * rank).within(part.held()); needed.size() > 0)
      borders_.push_back({nullptr, &part, needed, rank});
  }
}

void Borders::exchange(int step) {
  if (borders_.empty()) return;
  std::vector<Team::Parcel> leaving;
  std::vector<Team::Parcel> arriving;
  for (Border& border : borders_) {
    if (border.from != nullptr) {
      border.from->readPotentials(step, border.nodes, border.arriving);
    } else {
      border.arriving.resize(border.nodes.size() * border.to->valueBytes());
      arriving.push_back({border.rank, border.arriving});
    }
    if (border.to == nullptr) leaving.push_back({border.rank, border.arriving});
  }
  for (TissuePart& part : *parts_) part.flush();
  for (TissuePart& part : *parts_) part.finish();
  if (team_ != nullptr) {
    const Stopwatch stopwatch;
    team_->exchange(leaving, arriving);
    secondsOnRanks_ += stopwatch.seconds();
  }
  for (Border& border : borders_) {
    if (border.to == nullptr) continue;
    border.leaving.swap(border.arriving);
    border.to->writePotentials(step, border.nodes, border.leaving);
  }
}

std::size_t Borders::bytesSent() const {
  std::size_t bytes = 0;
  for (const Border& border : borders_) {
    if (border.to == nullptr) bytes += border.nodes.size() * border.from->valueBytes();
  }
  return bytes;
}

}  // namespace rotorlab
