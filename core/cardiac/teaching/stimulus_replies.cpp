#include "core/cardiac/teaching/stimulus_replies.h"

#include <algorithm>
#include <numbers>
#include "core/geometry/vectors.h"
#include "core/simulation/record_table.h"

namespace rotorlab {

namespace {

constexpr double firedAbove = -40;

/// Evenly spread over a line, a circle or a sphere.
std::vector<glm::dvec3> directionsIn(const Domain& domain) {
  if (!domain.mesh && domain.dimensions() == 1) return {{-1, 0, 0}, {1, 0, 0}};
  // Of the directions in space, few stay within a thin wall.
  const bool isInSpace = domain.mesh || domain.dimensions() == 3;
  const int count = isInSpace ? 96 : 12;
  std::vector<glm::dvec3> directions;
  for (int i = 0; i < count; ++i) {
    const double height = isInSpace ? 1 - (2 * i + 1.0) / count : 0;
    const double angle = 2 * std::numbers::pi * i / (isInSpace ? std::numbers::phi : count);
    const double level = std::sqrt(1 - height * height);
    directions.emplace_back(level * std::cos(angle), level * std::sin(angle), height);
  }
  return directions;
}

}  // namespace

auto StimulusReplies::watchTable() {
  return recordTable("replies/stimuli",
                     {"number", "x_mm", "y_mm", "z_mm", "radius_mm", "until_ms", "region", "Vm_mV", "gate",
                      "had_front", "reply"},
                     [](auto& one) {
                       return std::tie(one.number, one.spot.place.x, one.spot.place.y, one.spot.place.z,
                                       one.spot.radius, one.until, one.region, one.potential, one.gate,
                                       one.hadFront, one.reply);
                     });
}

auto StimulusReplies::rayTable() {
  return recordTable(
      "replies/rays",
      {"stimulus", "inner_node", "outer_node", "inner_mV", "outer_mV", "inner_fired_ms", "outer_fired_ms"},
      [](auto& one) {
        return std::tie(one.watch, one.nodes[0], one.nodes[1], one.potentials[0], one.potentials[1],
                        one.fired[0], one.fired[1]);
      });
}

void StimulusReplies::update(const Parameters& parameters) {
  frontWidth_ = std::max(grid().spacing, 2.5 * std::sqrt(parameters.number("tissue.diffusion")));
}

/// -1 if there is none.
std::int32_t StimulusReplies::tissueNodeAt(Point place) const {
  const std::int32_t node = domain().nodeNear(place);
  if (node < 0 || !tissue().coupling().regions()->isTissue(static_cast<std::size_t>(node))) return -1;
  const double miss =
      glm::distance(vectorOf(place), vectorOf(domain().positionOf(static_cast<std::size_t>(node))));
  return miss <= frontWidth_ ? node : -1;
}

/// Each starts on the rim of the stimulus and walks away from it through the tissue, so that it follows a
/// curved wall.
std::vector<StimulusReplies::Ray> StimulusReplies::raysFrom(const StimulusSpot& spot) const {
  constexpr std::size_t mostRays = 16;
  constexpr int innerStep = 2;
  constexpr int outerStep = 5;
  const std::vector<glm::dvec3> directions = directionsIn(domain());
  const glm::dvec3 middle = vectorOf(spot.place);
  std::vector<glm::dvec3> rim;
  for (const glm::dvec3 direction : directions) {
    if (tissueNodeAt(pointOf(middle + spot.radius * direction)) >= 0)
      rim.push_back(middle + spot.radius * direction);
  }
  std::vector<Ray> rays;
  for (std::size_t i = 0, count = std::min(rim.size(), mostRays); i < count; ++i) {
    glm::dvec3 place = rim[i * rim.size() / count];
    Ray ray;
    for (int step = 1; step <= outerStep; ++step) {
      const glm::dvec3 from = place;
      for (const glm::dvec3 direction : directions) {
        const glm::dvec3 next = from + frontWidth_ * direction;
        if (glm::distance(next, middle) > glm::distance(place, middle) && tissueNodeAt(pointOf(next)) >= 0)
          place = next;
      }
      ray.nodes.at(step <= innerStep ? 0 : 1) = tissueNodeAt(pointOf(place));
    }
    // One that has come to a dead end has no room for a wave.
    if (glm::distance(place, middle) > spot.radius + (outerStep - 1) * frontWidth_) rays.push_back(ray);
  }
  return rays;
}

void StimulusReplies::watch(const StimulusSpot& spot, double duration) {
  constexpr double patience = 60;  // ms. Even a slow wave has reached the outer nodes by then.
  constexpr double rising = 5;     // mV above the lagging potential.
  constexpr std::size_t mostWatches = 4;
  std::vector<Ray> rays = raysFrom(spot);
  if (rays.empty()) return;
  const std::int32_t middle = tissue().coupling().regions()->nearestNode(spot.place, node_code::conducts);

  const std::shared_ptr<const Field> potential = tissue().array(tissue_array::potential);
  const std::shared_ptr<const Field> lagging = tissue().array(tissue_array::lag);
  const auto node = static_cast<std::size_t>(middle);
  Watch watch{watches_.empty() ? 0 : watches_.back().number + 1, spot, tissue().now() + duration + patience,
              tissue().coupling().regions()->cellAt(node), potential->at(node)};
  if (const std::size_t gate = excitability_->of(watch.region).gate();
      gate != 0 && excitability_->hasStatesOf(watch.region))
    watch.gate = tissue().array(tissue_array::ofCellState(gate))->at(node);
  watch.hadFront = watch.potential > lagging->at(node) + rising;
  for (Ray& ray : rays) {
    ray.watch = watch.number;
    for (std::size_t end = 0; end < 2; ++end) {
      const auto own = static_cast<std::size_t>(ray.nodes.at(end));
      ray.potentials.at(end) = potential->at(own);
      watch.hadFront = watch.hadFront || ray.potentials.at(end) > lagging->at(own) + rising;
    }
  }
  if (watches_.size() == mostWatches) {
    std::erase_if(rays_, [&](const Ray& ray) { return ray.watch == watches_.front().number; });
    watches_.erase(watches_.begin());
  }
  watches_.push_back(watch);
  rays_.insert(rays_.end(), rays.begin(), rays.end());
}

void StimulusReplies::dropWatches() {
  rays_.clear();
  std::erase_if(watches_, [](const Watch& watch) { return watch.reply == None; });
}

void StimulusReplies::forgetWaves() {
  rays_.clear();
  watches_.clear();
}

void StimulusReplies::record(Tick tick, const Observation& /*observation*/, Sample& /*sample*/) {
  if (rays_.empty() || tick % clock().ticksIn(1) != 0) return;
  const std::shared_ptr<const Field> potential = tissue().array(tissue_array::potential);
  for (Ray& ray : rays_) {
    for (std::size_t end = 0; end < 2; ++end) {
      if (ray.fired.at(end) < HUGE_VAL) continue;
      const double now = potential->at(static_cast<std::size_t>(ray.nodes.at(end)));
      if (std::exchange(ray.potentials.at(end), now) < firedAbove && now >= firedAbove)
        ray.fired.at(end) = clock().timeAt(tick);
    }
  }
  for (Watch& watch : watches_) {
    if (watch.reply == None) decide(watch);
  }
}

StimulusReplies::Reply StimulusReplies::replyWithoutWave(const Watch& watch) const {
  if (watch.potential > firedAbove) return Refractory;
  Excitability& cells = excitability_->of(watch.region);
  const double readiness = std::isnan(watch.gate) ? NAN : cells.readiness(watch.gate);
  if (std::isnan(readiness)) return watch.potential > cells.shape().repolarised() ? Refractory : TooWeak;
  if (readiness < 0) return Refractory;
  return readiness < Excitability::recovered ? RelativelyRefractory : TooWeak;
}

void StimulusReplies::decide(Watch& watch) {
  std::size_t rays = 0;
  std::size_t conducted = 0;
  double firstOutwards = HUGE_VAL;
  double firstInwards = HUGE_VAL;
  for (const Ray& ray : rays_) {
    if (ray.watch != watch.number) continue;
    ++rays;
    conducted += ray.hasConducted() ? 1 : 0;
    if (ray.fired[0] <= ray.fired[1]) {
      firstOutwards = std::min(firstOutwards, ray.fired[0]);
    } else {
      firstInwards = std::min(firstInwards, ray.fired[1]);
    }
  }
  // A wave that comes from outside fires a ray's outer node first, before the stimulus's own has set out.
  const bool hasMetWave = watch.hadFront || firstInwards < firstOutwards;
  if (conducted < rays && !hasMetWave && tissue().now() < watch.until) return;
  if (hasMetWave || conducted == 0) {
    const Reply own = replyWithoutWave(watch);
    watch.reply = hasMetWave && own != Refractory ? MetWave : own;
  } else {
    watch.reply = conducted == rays ? FullWave : BlockedOneWay;
  }
  watch.until = tissue().now();
  std::erase_if(rays_, [&](const Ray& ray) { return ray.watch == watch.number; });
}

std::vector<Marker> StimulusReplies::markers() const {
  constexpr double life = 400;  // ms
  static constexpr std::array texts = {"",
                                       "Too weak: no wave",
                                       "Still refractory: no wave",
                                       "Too weak while relatively refractory",
                                       "A full wave",
                                       "Blocked one way",
                                       "Ran into another wave"};
  std::vector<Marker> markers;
  for (auto watch = watches_.begin(); watch != watches_.end(); ++watch) {
    const bool isCovered = std::any_of(watch + 1, watches_.end(), [&](const Watch& later) {
      return glm::distance(vectorOf(later.spot.place), vectorOf(watch->spot.place)) <
             0.25 * domain().bounds().longestSide();
    });
    if (isCovered || tissue().now() > watch->until + life) continue;
    markers.push_back({Marker::Shape::Ring, watch->spot.place, watch->spot.radius, neutralColour,
                       texts.at(watch->reply), Marker::LabelPlace::Below});
  }
  return markers;
}

std::string StimulusReplies::lastReply() const {
  static constexpr std::array words = {"none",      "too-weak",        "refractory", "relatively-refractory",
                                       "full-wave", "blocked-one-way", "met-wave"};
  return words.at(watches_.empty() ? None : watches_.back().reply);
}

void StimulusReplies::save(Snapshot& snapshot) const {
  if (watches_.empty()) return;
  watchTable().put(snapshot, watches_);
  rayTable().put(snapshot, rays_);
}

void StimulusReplies::restore(const Snapshot& snapshot) {
  forgetWaves();
  if (!snapshot.contains(watchTable().name)) return;
  watches_ = watchTable().get<Watch>(snapshot);
  rays_ = rayTable().get<Ray>(snapshot);
  const auto isKnown = [&](std::int32_t node) {
    return node >= 0 && static_cast<std::size_t>(node) < domain().nodeCount();
  };
  if (!std::ranges::all_of(rays_, [&](const Ray& ray) { return std::ranges::all_of(ray.nodes, isKnown); }))
    throw InputError("The checkpoint's stimuli do not fit this tissue.");
}

}  // namespace rotorlab
