#include "core/cardiac/tissue/stimuli.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <numeric>
#include "core/simulation/record_table.h"
#include "core/support/text.h"

namespace rotorlab {

namespace {

constexpr const char* savedStops = "past_stimuli/stopped";

auto stimulusTable(const char* name) {
  return recordTable(name,
                     {"low_i", "low_j", "low_k", "high_i", "high_j", "high_k", "from_i", "from_j", "from_k",
                      "to_i", "to_j", "to_k", "radius_squared_nodes", "radius_mm", "strength_mV_per_ms",
                      "ceiling_mV", "start_ms", "duration_ms", "period_ms"},
                     [](auto& stimulus) {
                       auto& action = stimulus.action;
                       auto& [low, high, from, to, radiusSquared] = action.where.onGrid;
                       return std::tie(low.x, low.y, low.z, high.x, high.y, high.z, from.x, from.y, from.z,
                                       to.x, to.y, to.z, radiusSquared, action.radius, action.strength,
                                       action.ceiling, stimulus.start, action.duration, action.period);
                     });
}

auto spaceTable(const std::string& name) {
  return recordTable(name,
                     {"low_x_mm", "low_y_mm", "low_z_mm", "high_x_mm", "high_y_mm", "high_z_mm", "from_x_mm",
                      "from_y_mm", "from_z_mm", "to_x_mm", "to_y_mm", "to_z_mm", "radius_mm"},
                     [](auto& space) {
                       auto& [low, high] = space.box;
                       return std::tie(low.x, low.y, low.z, high.x, high.y, high.z, space.from.x,
                                       space.from.y, space.from.z, space.to.x, space.to.y, space.to.z,
                                       space.radius);
                     });
}

/// What the table of stimuli has no room for: their places on a mesh, their formulas and their names.
template <typename Stimulus>
void saveSelections(Snapshot& snapshot, const std::string& name, const std::vector<Stimulus>& stimuli,
                    const Domain& domain) {
  std::vector<Selection::Space> spaces;
  std::vector<std::uint8_t> conditions;
  std::vector<std::uint8_t> protocols;
  for (const Stimulus& stimulus : stimuli) {
    spaces.push_back(stimulus.action.where.inSpace);
    std::ranges::copy(stimulus.action.where.condition + '\0', std::back_inserter(conditions));
    std::ranges::copy(stimulus.action.protocol + '\0', std::back_inserter(protocols));
  }
  if (domain.mesh) spaceTable(name + "_places").put(snapshot, spaces);
  if (conditions.size() > stimuli.size()) snapshot.put(name + "_conditions", conditions);
  if (protocols.size() > stimuli.size()) snapshot.put(name + "_protocols", protocols);
}

template <typename Stimulus>
void restoreSelections(const Snapshot& snapshot, const std::string& name, std::vector<Stimulus>& stimuli,
                       const Domain& domain) {
  if (domain.mesh) {
    const auto spaces = spaceTable(name + "_places").template get<Selection::Space>(snapshot);
    for (std::size_t i = 0; i < stimuli.size(); ++i) stimuli[i].action.where.inSpace = spaces.at(i);
  }
  const auto textsOf = [&](const std::string& dataset) {
    if (!snapshot.contains(dataset)) return std::vector<std::string>(stimuli.size());
    const std::vector<std::uint8_t> bytes = snapshot.get<std::uint8_t>(dataset);
    return split(std::string(bytes.begin(), bytes.end()), '\0');
  };
  const std::vector<std::string> conditions = textsOf(name + "_conditions");
  const std::vector<std::string> protocols = textsOf(name + "_protocols");
  for (std::size_t i = 0; i < stimuli.size(); ++i) {
    stimuli[i].action.protocol = protocols.at(i);
    if (conditions.at(i).empty()) continue;
    // The pulses of a train share their formula, which is slow to evaluate.
    const bool isRepeat = i > 0 && conditions[i] == conditions[i - 1];
    stimuli[i].action.where =
        isRepeat ? stimuli[i - 1].action.where : Selection::where(domain, conditions[i]);
  }
}

NodeList tissueNodesIn(const Selection& selection, const RegionMap& regions) {
  std::vector<std::int32_t> nodes = selection.nodes(regions.domain());
  std::erase_if(nodes, [&](std::int32_t node) { return !regions.isTissue(static_cast<std::size_t>(node)); });
  return std::make_shared<std::vector<std::int32_t>>(std::move(nodes));
}

/// A share of a step that differs from 0 or 1 only by the rounding of times becomes exactly that.
double withoutRounding(double share) {
  return std::abs(share - std::round(share)) < 1e-5 ? std::round(share) : share;
}

}  // namespace

double Stimuli::Stimulus::onTimeBy(double time) const {
  const double elapsed = std::max(0.0, std::min(time, stopped) - start);
  if (action.period == 0) return std::min(elapsed, action.duration);
  const double pulse = std::min(action.duration, action.period);
  const double beats = std::floor(elapsed / action.period);
  return beats * pulse + std::min(elapsed - beats * action.period, pulse);
}

bool Stimuli::Stimulus::isOverAt(double time) const {
  return time >= stopped || (action.period == 0 && time > start + action.duration - 1e-9);
}

void Stimuli::add(tissue_action::Stimulate action, double start) {
  bool isFirst = true;
  for (const double offset : std::exchange(action.starts, {}))
    stimuli_.push_back(
        {.action = action, .start = start + offset, .isChecked = !std::exchange(isFirst, false)});
}

bool Stimuli::stop(const std::string& protocol, double time) {
  const auto isMeant = [&](const Stimulus& stimulus) {
    return protocol == everyProtocol || stimulus.action.protocol == protocol;
  };
  const bool isKnown = protocol == everyProtocol || std::ranges::any_of(stimuli_, isMeant) ||
                       std::ranges::any_of(past_, isMeant);
  for (Stimulus& stimulus : stimuli_) {
    if (isMeant(stimulus)) stimulus.stopped = time;
  }
  retire(time);
  return isKnown;
}

void Stimuli::clear() {
  stimuli_.clear();
  past_.clear();
}

void Stimuli::erase(const Domain& domain, const Selection& selection, double time) {
  for (Stimulus& stimulus : stimuli_) {
    const bool repeats = stimulus.action.period > 0 || !stimulus.action.protocol.empty();
    if (repeats && stimulus.action.where.condition.empty() &&
        selection.contains(domain, stimulus.action.where.start(domain)))
      stimulus.stopped = time;
  }
  retire(time);
}

void Stimuli::retire(double time) {
  constexpr std::ptrdiff_t mostPast = 256;
  const auto isOver = [&](const Stimulus& stimulus) { return stimulus.isOverAt(time); };
  for (Stimulus& stimulus : stimuli_) {
    if (!isOver(stimulus) || stimulus.stopped < stimulus.start) continue;
    stimulus.nodes.reset();
    past_.push_back(stimulus);
  }
  std::erase_if(stimuli_, isOver);
  if (std::ssize(past_) > mostPast) past_.erase(past_.begin(), past_.end() - mostPast);
}

void Stimuli::notify(const std::string& fault, const std::string& notice) {
  constexpr int mostOfAFault = 3;
  const int count = ++faultCounts_[fault];
  if (count <= mostOfAFault)
    notices_.push_back(notice + (count == mostOfAFault ? " Further ones like it are not reported." : ""));
}

void Stimuli::check(const Stimulus& stimulus, const Domain& domain) {
  const tissue_action::Stimulate& action = stimulus.action;
  const double spacing = domain.grid.spacing;
  const std::string name =
      fmt::format("A {} at {:g} ms", action.period > 0 ? "pacemaker" : "stimulus", stimulus.start);
  const NodeIndex low = action.where.onGrid.low;
  const NodeIndex high = action.where.onGrid.high;
  if (!action.where.condition.empty() && stimulus.nodes->empty()) {
    notify("nowhere", fmt::format("{} does nothing, because '{}' holds nowhere in the living tissue.", name,
                                  action.where.condition));
  } else if (low.x > high.x || low.y > high.y || low.z > high.z) {
    notify("between",
           fmt::format("{} lies between nodes, which are {:g} mm apart, and so does nothing. Make it "
                       "larger, or lower tissue.dx.",
                       name, spacing));
  } else if (stimulus.nodes->empty()) {
    notify(
        "scar",
        fmt::format("{} lies wholly in scar{} or outside the tissue, and so does nothing. It is at {}.", name,
                    domain.mesh ? ", between nodes" : "", domain.nameOf(action.where.start(domain))));
  } else if (action.size > 0 && action.size < 0.999 * spacing) {
    notify("small",
           fmt::format("{} has a {} of {:.3g} mm, but nodes are {:g} mm apart, so it acts on {} whole "
                       "node{}. Make it larger, or lower tissue.dx.",
                       name, action.radius > 0 ? "radius" : "side", action.size, spacing,
                       stimulus.nodes->size(), stimulus.nodes->size() == 1 ? "" : "s"));
  }
  if (action.period > 0 && action.period <= action.duration) {
    notify("period",
           fmt::format("{} has a period of {:g} ms and a duration of {:g} ms, so its current never stops. "
                       "Make the duration shorter than the period.",
                       name, action.period, action.duration));
  }
}

void Stimuli::hideStimulated(std::vector<float>& activations, const Domain& domain) const {
  constexpr double latency =
      20;  // Just above the threshold, a cell fires some time after the current has ended.
  constexpr double rounding = 0.1;
  const float latest = std::reduce(activations.begin(), activations.end(), 0.0F,
                                   [](float a, float b) { return std::fmax(a, b); });
  for (const std::vector<Stimulus>* list : {&past_, &stimuli_}) {
    for (const Stimulus& stimulus : *list) {
      if (stimulus.start > latest + rounding) continue;
      for (const std::int32_t node : stimulus.action.where.nodes(domain)) {
        float& fired = activations[static_cast<std::size_t>(node)];
        if (stimulus.onTimeBy(fired + rounding) > stimulus.onTimeBy(fired - latency)) fired = NAN;
      }
    }
  }
}

void Stimuli::forgetNodes() {
  for (Stimulus& stimulus : stimuli_) stimulus.nodes.reset();
}

std::vector<Stimuli::StepBatch> Stimuli::batchesFrom(double time, double step, int steps,
                                                     const RegionMap& regions) {
  retire(time);
  std::vector<Stimulus*> begun;
  for (Stimulus& stimulus : stimuli_) {
    if (stimulus.start <= time + steps * step) begun.push_back(&stimulus);
  }
  if (begun.empty()) return {{steps}};
  std::vector<StepBatch> batches;
  for (int index = 0; index < steps; ++index) {
    std::vector<Injection> injections;
    for (Stimulus* one : begun) {
      Stimulus& stimulus = *one;
      const double share = withoutRounding(
          (stimulus.onTimeBy(time + (index + 1) * step) - stimulus.onTimeBy(time + index * step)) / step);
      if (share == 0) continue;
      if (!stimulus.nodes) stimulus.nodes = tissueNodesIn(stimulus.action.where, regions);
      if (!std::exchange(stimulus.isChecked, true)) check(stimulus, regions.domain());
      injections.push_back(
          {stimulus.nodes, share * stimulus.action.strength * step, stimulus.action.ceiling});
    }
    if (batches.empty() || batches.back().injections != injections)
      batches.push_back({0, std::move(injections)});
    ++batches.back().steps;
  }
  return batches;
}

std::vector<double> Stimuli::startsBetween(double from, double to) const {
  std::vector<double> times;
  for (const std::vector<Stimulus>* list : {&past_, &stimuli_}) {
    for (const Stimulus& stimulus : *list) {
      const double period = stimulus.action.period;
      const double first =
          period > 0 ? stimulus.start + std::ceil(std::max(0.0, from - stimulus.start) / period) * period
                     : stimulus.start;
      for (int beat = 0; beat == 0 || period > 0; ++beat) {
        const double time = first + beat * period;
        if (time < from || time > std::min(to, stimulus.stopped)) break;
        times.push_back(time);
      }
    }
  }
  return times;
}

void Stimuli::drawInto(Overlay& overlay, const Domain& domain, double time) const {
  for (const Stimulus& stimulus : stimuli_) {
    const tissue_action::Stimulate& action = stimulus.action;
    if (action.radius == 0 || stimulus.isOverAt(time) || stimulus.start > time + 1) continue;
    overlay.markers.push_back({Marker::Shape::Ring, action.where.end(domain), action.radius, neutralColour,
                               action.period > 0 ? fmt::format("every {:g} ms", action.period) : ""});
  }
}

void Stimuli::save(Snapshot& snapshot, const Domain& domain) const {
  saveSelections(snapshot, "stimuli", stimuli_, domain);
  saveSelections(snapshot, "past_stimuli/table", past_, domain);
  stimulusTable("stimuli").put(snapshot, stimuli_);
  stimulusTable("past_stimuli/table").put(snapshot, past_);
  std::vector<double> stops(past_.size());
  std::ranges::transform(past_, stops.begin(), &Stimulus::stopped);
  snapshot.put(savedStops, stops, {.unit = "ms"});
}

void Stimuli::restore(const Snapshot& snapshot, const Domain& domain) {
  stimuli_ = stimulusTable("stimuli").get<Stimulus>(snapshot);
  restoreSelections(snapshot, "stimuli", stimuli_, domain);
  past_.clear();
  if (!snapshot.contains(savedStops)) return;
  past_ = stimulusTable("past_stimuli/table").get<Stimulus>(snapshot);
  restoreSelections(snapshot, "past_stimuli/table", past_, domain);
  const std::vector<double> stops = snapshot.get<double>(savedStops);
  for (std::size_t i = 0; i < past_.size(); ++i) past_[i].stopped = stops.at(i);
}

}  // namespace rotorlab
