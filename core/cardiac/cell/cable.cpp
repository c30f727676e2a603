#include "core/cardiac/cell/cable.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/cardiac/cell/model/evaluator.h"

namespace rotorlab {
Cable::Cable(const CellProgram& program, std::span<const double> constants, const std::vector<double>& start,
             const CablePlan& plan)
    : nodes_(static_cast<std::size_t>(plan.length / plan.spacing)),

      scale_(program.potential),
      evaluator_(program.graph, program.next, nodes_) {
  evaluator_.setUniforms(constants, plan.step);
  for (const double share : plan.shares) {
    const double distance = plan.spacing * static_cast<double>(couplings_.size() + 1);
    couplings_.push_back(share * CablePlan::diffusion * plan.step / (distance * distance));
  }
  for (const double value : start) states_.emplace_back(nodes_, value);
}

void Cable::stimulate() {
  std::fill_n(states_[0].begin(), nodes_ / 6, scale_.fromMillivolts(0));
}

std::vector<double> Cable::stateOf(std::size_t node) const {
  std::vector<double> state(states_.size());
  std::ranges::transform(states_, state.begin(), [node](const auto& values) { return values[node]; });
  return state;
}

void Cable::advance() {
  for (std::size_t i = 0; i < states_.size(); ++i)
    std::ranges::copy(states_[i], evaluator_.input(Op::State, i).begin());
  evaluator_.run();
  for (std::size_t i = 0; i < states_.size(); ++i)
    std::ranges::copy(evaluator_.output(i), states_[i].begin());
  const std::span<const double> v = evaluator_.input(Op::State, 0);
  for (std::size_t apart = 1; apart <= couplings_.size(); ++apart) {
    for (std::size_t node = 0; node + apart < nodes_; ++node) {
      const double flux = couplings_[apart - 1] * (v[node + apart] - v[node]);
      states_[0][node] += flux;
      states_[0][node + apart] -= flux;
    }
  }
}

std::size_t TravellingBeat::sampleAt(double cycles) const {
  const auto samples = static_cast<double>(beat.states.size());
  return static_cast<std::size_t>(std::min((cycles - std::floor(cycles)) * samples, samples - 1));
}

std::size_t TravellingBeat::sampleBefore(std::size_t sample, double lag) const {
  const std::size_t samples = beat.states.size();
  return (sample + samples - std::min(static_cast<std::size_t>(lag / beat.interval), samples / 4)) % samples;
}

std::optional<TravellingBeat> paceCable(const CellProgram& program, std::span<const double> constants,
                                        const std::vector<double>& start, const CablePlan& plan) {
  constexpr double longestRun = 8000;
  constexpr double longestJourney = 150;
  constexpr double excitedAt = -40;
  constexpr double repolarisedAt = -70;
  Cable cable(program, constants, start, plan);
  const std::size_t early = cable.nodes() * 3 / 8;
  const std::size_t watched = cable.nodes() * 5 / 8;
  const long stepsPerSample = std::max(1L, std::lround(0.1 / plan.step));
  const double interval = plan.step * static_cast<double>(stepsPerSample);

  Beat beat{.interval = interval};
  double diastole = plan.diastole;
  double resting = diastole;
  bool travelling = false;
  double sinceStimulus = 0;
  double sinceEarly = 0;
  int wavesInARow = 0;
  double peak = -HUGE_VAL;  // Since the last wave arrived.
  double highestPeak = peak;
  for (long sample = 0; static_cast<double>(sample) * interval < longestRun; ++sample) {
    if (!travelling && resting >= diastole) {
      cable.stimulate();
      travelling = true;
      sinceStimulus = 0;
    }
    const double watchedBefore = cable.millivolts(watched);
    const double earlyBefore = cable.millivolts(early);
    for (long i = 0; i < stepsPerSample; ++i) cable.advance();
    if (!(std::abs(cable.millivolts(watched)) < 200)) return std::nullopt;
    sinceStimulus += interval;
    peak = std::max(peak, cable.millivolts(watched));
    highestPeak = std::max(highestPeak, peak);
    resting = cable.millivolts(0) < repolarisedAt ? resting + interval : 0;
    sinceEarly = earlyBefore < excitedAt && cable.millivolts(early) >= excitedAt ? 0 : sinceEarly + interval;

    if (travelling && watchedBefore < excitedAt && cable.millivolts(watched) >= excitedAt) {
      const double speed =
          static_cast<double>(watched - early) * plan.spacing / std::max(sinceEarly, interval);
      if (std::exchange(peak, -HUGE_VAL) < highestPeak - plan.mostShortfall && wavesInARow > 0) {
        diastole *= 1.5;
        wavesInARow = 0;
      }
      if (++wavesInARow == plan.waves) return TravellingBeat{std::move(beat), speed};
      beat.states.clear();
      travelling = false;
    } else if (travelling && sinceStimulus > longestJourney) {
      diastole *= 1.5;
      wavesInARow = 0;
      travelling = false;
    }
    beat.states.push_back(cable.stateOf(watched));
  }
  return std::nullopt;
}

}  // namespace rotorlab
