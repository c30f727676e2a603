#include "core/cardiac/bench/bench_schedule.h"

#include "core/simulation/record_table.h"

#include <algorithm>

namespace rotorlab {

namespace {

/// In ms. Times that are closer than this differ only by rounding.
constexpr double sameTime = 1e-7;

std::uint32_t numberOfName(const std::string& name) {
  return static_cast<std::uint32_t>(std::stoull(Checksum().add(name).hex(), nullptr, 16));
}

}  // namespace

auto BenchSchedule::pulseTable() {
  return recordTable(
      "pulses", {"start_ms", "duration_ms", "period_ms", "strength_mV_per_ms", "ceiling_mV", "protocol"},
      [](auto& one) {
        return std::tie(one.start, one.duration, one.period, one.strength, one.ceiling, one.protocol);
      });
}

double BenchSchedule::Pulse::startBy(double time) const {
  return period > 0 ? start + period * std::max(0.0, std::floor((time - start + sameTime) / period)) : start;
}

// Pre-pacing ends just as its next stimulus is due.
BenchSchedule::BenchSchedule(const Parameters& parameters)
    : cycle_{.start = parameters.number("cell.prepace") > 0 && parameters.text("bench.mode") != "clamp"
                          ? 0.0
                          : 10.0} {}

void BenchSchedule::update(const Parameters& parameters, double now) {
  mode_ = parameters.text("bench.mode");
  holding_ = parameters.number("bench.holding");
  step_ = parameters.number("bench.step");
  cycle_ = {cycle_.startBy(now), parameters.number(mode_ == "clamp" ? "bench.step_length" : "bench.duration"),
            parameters.number("bench.period"), parameters.number("bench.strength"),
            parameters.number("bench.ceiling")};
}

void BenchSchedule::add(const bench_action::Stimulate& stimulus, double start) {
  const Protocol& protocol = stimulus.protocol;
  for (const double offset : protocol.starts)
    pulses_.push_back({start + offset, stimulus.duration, protocol.period, stimulus.strength,
                       stimulus.ceiling, numberOfName(protocol.name)});
}

bool BenchSchedule::stop(const std::string& protocol) {
  const std::uint32_t number = numberOfName(protocol);
  const std::size_t stopped = std::erase_if(
      pulses_, [&](const Pulse& pulse) { return protocol == everyProtocol || pulse.protocol == number; });
  return stopped > 0 || protocol == everyProtocol;
}

void BenchSchedule::forgetBefore(double time) {
  std::erase_if(pulses_,
                [&](const Pulse& pulse) { return pulse.period == 0 && pulse.start + pulse.duration < time; });
}

BenchSchedule::Stretch BenchSchedule::from(double time) const {
  Stretch stretch{{.until = HUGE_VAL, .ceiling = -HUGE_VAL}};
  AdaptiveCell::Drive& drive = stretch.drive;
  // Notes the pulse's next edge.
  const auto isOn = [&](const Pulse& pulse) {
    const double start = pulse.startBy(time);
    for (const double edge : {start, start + pulse.duration, start + pulse.period}) {
      if (edge > time + sameTime) drive.until = std::min(drive.until, edge);
    }
    return time + sameTime >= start && time + sameTime < start + pulse.duration;
  };
  if (mode_ == "clamp") {
    drive.clamp = isOn(cycle_) ? step_ : holding_;
    return stretch;
  }
  const auto give = [&](const Pulse& pulse) {
    if (!isOn(pulse)) return;
    drive.strength += pulse.strength;
    // A negative current never meets a ceiling.
    drive.ceiling = std::max(drive.ceiling, pulse.strength < 0 ? HUGE_VAL : pulse.ceiling);
    stretch.beginsBeat = stretch.beginsBeat || (pulse.strength > 0 && time < pulse.startBy(time) + sameTime);
  };
  if (mode_ == "paced") give(cycle_);
  std::ranges::for_each(pulses_, give);
  return stretch;
}

void BenchSchedule::save(Snapshot& snapshot) const {
  pulseTable().put(snapshot, pulses_);
  snapshot.put("cycle_start", std::vector{cycle_.start}, {.unit = "ms"});
}

void BenchSchedule::restore(const Snapshot& snapshot) {
  pulses_ = pulseTable().get<Pulse>(snapshot);
  cycle_.start = snapshot.get<double>("cycle_start").at(0);
}

}  // namespace rotorlab
