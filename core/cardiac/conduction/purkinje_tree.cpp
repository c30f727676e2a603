#include "core/cardiac/conduction/purkinje_tree.h"

#include <algorithm>
#include <numeric>
#include <queue>

#include "core/geometry/spread_points.h"

namespace rotorlab {
namespace {

double gapBetween(const SurfaceNode& first, const SurfaceNode& second) {
  return glm::distance(vectorOf(first.place), vectorOf(second.place));
}

/// The wall may fold back on itself, as it does round the septum, and no fibre jumps across the blood.
bool faceAlike(const SurfaceNode& first, const SurfaceNode& second) {
  return glm::dot(vectorOf(first.outwards), vectorOf(second.outwards)) > -0.5;
}

/// Infinite if they have different sources.
double lengthAlongTree(const Endocardium::Paths& paths, std::size_t first, std::size_t second) {
  const std::vector<std::size_t> one = paths.to(first);
  const std::vector<std::size_t> other = paths.to(second);
  const auto parted = std::ranges::mismatch(one, other).in1;
  if (parted == one.begin()) return HUGE_VAL;
  return paths.lengths[first] + paths.lengths[second] - 2 * paths.lengths[*std::prev(parted)];
}

}  // namespace

std::vector<std::size_t> Endocardium::Paths::to(std::size_t sample) const {
  std::vector<std::size_t> path = {sample};
  while (parents[path.back()] != path.back()) path.push_back(parents[path.back()]);
  std::ranges::reverse(path);
  return path;
}

Endocardium::Endocardium(std::vector<SurfaceNode> samples, double gap)
    : samples_(std::move(samples)), neighbours_(samples_.size()) {
  for (std::size_t first = 0; first < samples_.size(); ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      const double distance = gapBetween(samples_[first], samples_[second]);
      if (distance > 2.4 * gap || !faceAlike(samples_[first], samples_[second])) continue;
      neighbours_[first].emplace_back(second, distance);
      neighbours_[second].emplace_back(first, distance);
    }
  }
}

Endocardium::Paths Endocardium::pathsFrom(const std::vector<std::size_t>& sources, double directness) const {
  Paths paths{std::vector<std::size_t>(samples_.size()), std::vector<double>(samples_.size(), HUGE_VAL)};
  std::iota(paths.parents.begin(), paths.parents.end(), 0);
  // The cost, the length, the sample and its parent.
  using Offer = std::tuple<double, double, std::size_t, std::size_t>;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
  for (const std::size_t source : sources) offers.emplace(0, 0, source, source);
  while (!offers.empty()) {
    const auto [cost, length, sample, parent] = offers.top();
    offers.pop();
    if (std::isfinite(paths.lengths[sample])) continue;
    paths.lengths[sample] = length;
    paths.parents[sample] = parent;
    for (const auto& [next, distance] : neighbours_[sample]) {
      if (!std::isfinite(paths.lengths[next]))
        offers.emplace(directness * length + distance, length + distance, next, sample);
    }
  }
  return paths;
}

PurkinjeTree growPurkinjeTree(const Endocardium& wall, const std::vector<std::size_t>& roots) {
  constexpr double junctionGap = 6;
  constexpr double highest = 0.92;
  constexpr double longestLink = 8.5;
  constexpr double leastDetour = 45;
  const std::vector<SurfaceNode>& samples = wall.samples();
  const Endocardium::Paths paths = wall.pathsFrom(roots, 0.5);
  PurkinjeTree tree{.junctions = roots};
  SpreadPoints spread(junctionGap);
  for (const std::size_t root : roots) spread.tryToAdd(samples[root].place);
  std::vector<bool> isUsed(samples.size());
  for (std::size_t sample = 0; sample < samples.size(); ++sample) {
    if (!std::isfinite(paths.lengths[sample]) || samples[sample].apicobasal > highest ||
        !spread.tryToAdd(samples[sample].place))
      continue;
    tree.junctions.push_back(sample);
    for (std::size_t at = sample; !isUsed[at] && paths.parents[at] != at; at = paths.parents[at]) {
      isUsed[at] = true;
      tree.fibres.push_back({paths.parents[at], at});
    }
  }
  SpreadPoints links(2 * junctionGap);
  for (const std::size_t first : tree.junctions) {
    for (const std::size_t second : tree.junctions) {
      if (first < second && gapBetween(samples[first], samples[second]) < longestLink &&
          faceAlike(samples[first], samples[second]) && lengthAlongTree(paths, first, second) > leastDetour &&
          links.tryToAdd(samples[first].place))
        tree.fibres.push_back({first, second});
    }
  }
  return tree;
}

}  // namespace rotorlab
