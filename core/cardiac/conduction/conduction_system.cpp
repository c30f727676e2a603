#include "core/cardiac/conduction/conduction_system.h"

#include <algorithm>

#include "core/geometry/vectors.h"
#include "core/simulation/record_table.h"

namespace rotorlab {
namespace {

using Pathway = ConductionNetwork::Tract;

constexpr double firstBeat = 60;
constexpr double delayToMuscle = 3;
constexpr double delayFromMuscle = 10;
constexpr double pulseDuration = 2;
constexpr double excitedAbove = -30;
constexpr double recoveredBelow = -65;

auto impulseTable() {
  return recordTable("conduction/impulses", {"time_ms", "station", "way"},
                     [](auto& one) { return std::tie(one.time, one.station, one.way); });
}

auto stationTable() {
  return recordTable("conduction/stations", {"fired_ms", "recovered_ms"},
                     [](auto& one) { return std::tie(one.fired, one.recovered); });
}

auto junctionTable() {
  return recordTable("conduction/junctions", {"potential_mV", "due_ms", "stimulates_until_ms"},
                     [](auto& one) { return std::tie(one.potential, one.due, one.stimulatesUntil); });
}

}  // namespace

void ConductionSystem::declare(ParameterReader& reader, bool hasAtria) {
  reader.declare(withSlider({"conduction.rate", "Sinus rate", "1/min", 70.0, 0, 250,
                             "How often the sinus node fires. At 0 it is silent."},
                            30, 180));
  reader.declare(withSlider({"conduction.av_delay", "AV delay", "ms", 60.0, 10, 500,
                             "The time through a rested AV node. It grows as the rate rises."},
                            40, 250));
  reader.declare(withSlider({"conduction.av_refractory", "AV refractory time", "ms", 220.0, 50, 2000,
                             "For so long after an impulse has left it, the AV node blocks the next."},
                            150, 900));
  reader.declare(withSlider({"conduction.escape_rate", "Escape rate", "1/min", 35.0, 0, 150,
                             "How often the bundle of His fires by itself if nothing reaches it."},
                            0, 60));
  reader.declare(withSlider({"conduction.purkinje_speed", "Purkinje speed", "m/s", 1.5, 0.1, 10,
                             "Along the network's fibres, beyond the bundle branches."},
                            0.5, 4));
  for (const auto& [key, label] : {std::pair{"conduction.av_node", "AV node"},
                                   {"conduction.left_bundle", "Left bundle"},
                                   {"conduction.right_bundle", "Right bundle"}}) {
    reader.declare({.key = key,
                    .label = label,
                    .initial = "conducts",
                    .help = "A block holds in both directions.",
                    .live = true,
                    .choices = {"conducts", "blocked"}});
  }
  if (!hasAtria) return;
  reader.declare(
      {.key = "conduction.accessory",
       .label = "Accessory pathway",
       .initial = "none",
       .help = "A strand from an atrium to the free wall of its ventricle, which bypasses the AV node.",
       .live = true,
       .choices = {"none", "left", "right"}});
}

ConductionSystem::ConductionSystem(std::shared_ptr<const ConductionNetwork> network)
    : network_(std::move(network)), fibresAt_(network_->stations.size()), isCut_(network_->fibres.size()) {
  for (std::size_t fibre = 0; fibre < network_->fibres.size(); ++fibre) {
    for (const std::size_t end : network_->fibres[fibre].ends) fibresAt_[end].push_back(fibre);
  }
  restart(0);
}

void ConductionSystem::update(const Parameters& parameters) {
  const auto cycleOf = [&](const char* key) {
    return parameters.number(key) > 0 ? 60'000 / parameters.number(key) : HUGE_VAL;
  };
  sinusCycle_ = cycleOf("conduction.rate");
  escapeCycle_ = cycleOf("conduction.escape_rate");
  avDelay_ = parameters.number("conduction.av_delay");
  avRefractory_ = parameters.number("conduction.av_refractory");
  purkinjeSpeed_ = parameters.number("conduction.purkinje_speed");
  blocked_.clear();
  for (const auto& [key, open, tract] : {std::tuple{"conduction.av_node", "conducts", Pathway::AvNode},
                                         {"conduction.left_bundle", "conducts", Pathway::LeftBundle},
                                         {"conduction.right_bundle", "conducts", Pathway::RightBundle},
                                         {"conduction.accessory", "left", Pathway::LeftAccessory},
                                         {"conduction.accessory", "right", Pathway::RightAccessory}}) {
    if (!parameters.contains(key) || parameters.text(key) != open) blocked_.push_back(tract);
  }
}

void ConductionSystem::restart(double time) {
  impulses_.clear();
  stations_.assign(network_->stations.size(), {});
  junctions_.assign(network_->junctions.size(), {.potential = recoveredBelow - 1});
  started_ = time;
  avLeft_ = longAgo;
  avFailures_ = 0;
}

void ConductionSystem::setCut(const Selection::Space& where, bool isCut) {
  for (std::size_t fibre = 0; fibre < isCut_.size(); ++fibre) {
    const auto [first, second] = network_->fibres[fibre].ends;
    for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
      if (where.contains(pointOf(glm::mix(vectorOf(network_->stations[first].place),
                                          vectorOf(network_->stations[second].place), share))))
        isCut_[fibre] = isCut ? 1 : 0;
    }
  }
}

bool ConductionSystem::conducts(std::size_t fibre) const {
  return isCut_[fibre] == 0 && std::ranges::count(blocked_, network_->fibres[fibre].tract) == 0;
}

std::vector<std::int32_t> ConductionSystem::sensedNodes() const {
  std::vector<std::int32_t> nodes(network_->junctions.size());
  std::ranges::transform(network_->junctions, nodes.begin(), &ConductionNetwork::Junction::sensed);
  return nodes;
}

void ConductionSystem::send(const Impulse& impulse) {
  impulses_.push_back(impulse);
  std::ranges::push_heap(impulses_, std::greater());
}

void ConductionSystem::sense(double time, std::span<const double> potentials) {
  for (std::size_t i = 0; i < junctions_.size(); ++i) {
    if (junctions_[i].potential < excitedAbove && potentials[i] >= excitedAbove)
      send({time + delayFromMuscle, network_->junctions[i].station, fromMuscle});
    junctions_[i].potential = potentials[i];
  }
}

ConductionSystem::Impulse ConductionSystem::nextImpulse(double from) const {
  // Any impulse that reaches a pacemaker resets it.
  const auto dueAt = [&](std::size_t station, double cycle, double first) {
    const StationState& state = stations_[station];
    const double due =
        state.fired < started_ && std::isfinite(cycle) ? started_ + first : state.fired + cycle;
    return Impulse{std::max({due, state.recovered, from}), station, byItself};
  };
  const Impulse own = std::min(dueAt(network_->sinusNode, sinusCycle_, firstBeat),
                               dueAt(network_->avExit, escapeCycle_, escapeCycle_));
  return impulses_.empty() ? own : std::min(own, impulses_.front());
}

/// The sooner an impulse follows the last, the longer it takes, and so the less rest the next one finds. At a
/// high rate the delay thus grows from beat to beat until one is dropped, as in Wenckebach's block.
std::optional<double> ConductionSystem::crossAvNode(double time) {
  constexpr double longestExtraDelay = 140;
  const double rested = (time - avLeft_) / avRefractory_;
  if (rested < 1) {
    // It dies on the way, and leaves the node refractory for longer: concealed conduction. Each
    // further one gets less far.
    if (rested > 0.6) avLeft_ = std::max(avLeft_, time - (0.15 + 0.2 * avFailures_++) * avRefractory_);
    return std::nullopt;
  }
  const double delay = avDelay_ + longestExtraDelay * std::exp(-(time - avLeft_ - avRefractory_) / 110);
  avLeft_ = time + delay;
  avFailures_ = 0;
  return delay;
}

void ConductionSystem::fire(const Impulse& impulse) {
  const ConductionNetwork::Station& station = network_->stations[impulse.station];
  StationState& state = stations_[impulse.station];
  if (impulse.time < state.recovered) return;
  // After a short rest, it is refractory for less long.
  const double share = 1 - 0.5 * std::exp(-(impulse.time - state.recovered) / 200);
  state = {impulse.time, impulse.time + share * station.refractory};
  if (station.junction >= 0 && impulse.way != fromMuscle)
    junctions_[static_cast<std::size_t>(station.junction)].due = impulse.time + delayToMuscle;
  for (const std::size_t index : fibresAt_[impulse.station]) {
    const auto way = static_cast<std::int32_t>(index);
    if (way == impulse.way || !conducts(index)) continue;
    const ConductionNetwork::Fibre& fibre = network_->fibres[index];
    const std::optional<double> transit =
        fibre.tract == Pathway::AvNode
            ? crossAvNode(impulse.time)
            : fibre.transit / (fibre.tract == Pathway::Purkinje ? purkinjeSpeed_ : 1);
    if (transit) send({impulse.time + *transit, fibre.ends[fibre.ends[0] == impulse.station ? 1 : 0], way});
  }
}

std::vector<std::int32_t> ConductionSystem::advance(double from, double until) {
  for (Impulse next = nextImpulse(from); next.time < until; next = nextImpulse(from)) {
    if (next.way != byItself) {
      std::ranges::pop_heap(impulses_, std::greater());
      impulses_.pop_back();
    }
    fire(next);
  }
  const double middle = (from + until) / 2;
  std::vector<std::int32_t> nodes;
  for (std::size_t i = 0; i < junctions_.size(); ++i) {
    JunctionState& state = junctions_[i];
    if (state.due < middle) {
      if (state.potential < recoveredBelow) state.stimulatesUntil = from + pulseDuration;
      state.due = HUGE_VAL;
    }
    if (middle < state.stimulatesUntil)
      std::ranges::copy(network_->junctions[i].nodes, std::back_inserter(nodes));
  }
  // Two work-items must not stimulate one node.
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  return nodes;
}

std::vector<float> ConductionSystem::glowAt(double time) const {
  const auto glowOf = [&](std::size_t station) {
    const StationState& state = stations_[station];
    return static_cast<float>(
        std::clamp((state.recovered - time) / (state.recovered - state.fired + 1e-9), 0.0, 1.0));
  };
  std::vector<float> glow;
  for (std::size_t index = 0; index < network_->fibres.size(); ++index) {
    const ConductionNetwork::Fibre& fibre = network_->fibres[index];
    const bool isBlocked = std::ranges::count(blocked_, fibre.tract) > 0;
    if (fibre.tract == Pathway::Unseen || (isBlocked && fibre.tract >= Pathway::LeftAccessory)) {
      glow.push_back(wire_glow::absent);
    } else if (!conducts(index)) {
      glow.push_back(wire_glow::cut);
    } else if (fibre.tract == Pathway::AvNode) {
      glow.push_back(time < avLeft_ ? 1 : glowOf(network_->avExit));
    } else {
      glow.push_back(std::min(glowOf(fibre.ends[0]), glowOf(fibre.ends[1])));
    }
  }
  const bool hasAtria = network_->stations[network_->sinusNode].junction >= 0;
  glow.push_back(hasAtria ? glowOf(network_->sinusNode) : wire_glow::absent);
  return glow;
}

void ConductionSystem::save(Snapshot& snapshot) const {
  impulseTable().put(snapshot, impulses_);
  stationTable().put(snapshot, stations_);
  junctionTable().put(snapshot, junctions_);
  snapshot.put("conduction/is_cut", isCut_);
  snapshot.put("conduction/nodes", std::vector{started_, avLeft_, avFailures_},
               {.columns = {"started_ms", "av_left_ms", "av_failures"}});
}

void ConductionSystem::restore(const Snapshot& snapshot) {
  std::vector impulses = impulseTable().get<Impulse>(snapshot);
  std::vector stations = stationTable().get<StationState>(snapshot);
  std::vector junctions = junctionTable().get<JunctionState>(snapshot);
  std::vector isCut = snapshot.get<std::uint8_t>("conduction/is_cut");
  const auto isSound = [&](const Impulse& impulse) {
    return impulse.station < stations_.size() && impulse.way != byItself;
  };
  if (stations.size() != stations_.size() || junctions.size() != junctions_.size() ||
      isCut.size() != isCut_.size() || !std::ranges::all_of(impulses, isSound))
    throw InputError("The checkpoint's conduction system does not fit this heart.");
  impulses_ = std::move(impulses);
  stations_ = std::move(stations);
  junctions_ = std::move(junctions);
  isCut_ = std::move(isCut);
  const std::vector<double> nodes = snapshot.get<double>("conduction/nodes");
  started_ = nodes.at(0);
  avLeft_ = nodes.at(1);
  avFailures_ = nodes.at(2);
}

}  // namespace rotorlab
