#include "core/cardiac/teaching/trace_notes.h"

#include <algorithm>
#include <utility>

namespace rotorlab {

namespace {

constexpr const char* savedProbeTrace = "trace/probe";
constexpr const char* savedCentreTrace = "trace/centre";

}  // namespace

void TraceNotes::record(Tick tick, const Observation& /*observation*/, Sample& sample) {
  if (tick % clock().ticksIn(1) != 0) return;
  const bool hasProbe = !std::isnan(sample.probes[0]);
  if (std::exchange(isOfProbe_, hasProbe) != hasProbe) potentials_.clear();
  potentials_.push_back(static_cast<float>(hasProbe ? sample.probes[0] : sample.centre));
  if (potentials_.size() > millisecondsKept) potentials_.pop_front();
}

double TraceNotes::timeOf(std::size_t sample) const {
  return std::floor(tissue().now() + 1e-6) + 1 - static_cast<double>(potentials_.size()) +
         static_cast<double>(sample);
}

std::vector<TraceNotes::ActionPotential> TraceNotes::actionPotentials(const BeatShape& usual) const {
  constexpr float fired = -30;
  constexpr std::size_t briefest = 25;  // ms. Anything briefer is the stimulus itself.
  std::vector<ActionPotential> found;
  for (std::size_t sample = 1; sample < potentials_.size(); ++sample) {
    if (potentials_[sample - 1] >= fired || potentials_[sample] < fired) continue;
    const std::size_t upstroke = sample;
    while (sample < potentials_.size() && potentials_[sample] > usual.repolarised()) ++sample;
    if (sample - upstroke >= briefest) found.push_back({upstroke, sample});
  }
  return found;
}

std::vector<ChartNotes::Label> TraceNotes::phases(const BeatShape& usual) const {
  constexpr std::size_t spike = 25;  // ms
  constexpr std::size_t resting = 25;
  const std::vector<ActionPotential> all = actionPotentials(usual);
  if (all.empty()) return {};
  const bool lastIsWhole = all.back().end + resting < potentials_.size();
  const auto [upstroke, end] = lastIsWhole || all.size() == 1 ? all.back() : all[all.size() - 2];
  std::vector<ChartNotes::Label> labels = {{timeOf(upstroke), -30, "0 upstroke"}};
  const auto add = [&](std::size_t sample, const char* text) {
    if (sample < potentials_.size()) labels.push_back({timeOf(sample), potentials_[sample], text});
  };
  const auto first = potentials_.begin() + static_cast<std::ptrdiff_t>(upstroke);
  const auto peak = std::max_element(first, first + spike / 2);
  if (const auto notch = std::min_element(peak, first + spike); *peak - *notch > 3)
    add(static_cast<std::size_t>(notch - potentials_.begin()), "1 notch");
  const double duration = end < potentials_.size() ? static_cast<double>(end - upstroke) : usual.duration;
  const std::size_t plateau = upstroke + static_cast<std::size_t>(std::fmax(0.45 * duration, 0));
  // A triangular action potential has no plateau to name.
  if (plateau < end && potentials_[plateau] > -15) add(plateau, "2 plateau");
  std::size_t falling = upstroke + spike;
  while (falling < end && potentials_[falling] > -35) ++falling;
  add(falling, "3 repolarisation");
  if (end + resting < potentials_.size() && potentials_[end + resting] < usual.repolarised())
    add(end + resting, "4 rest");
  return labels;
}

std::vector<ChartNotes::Period> TraceNotes::refractoryPeriods(Excitability& cells) const {
  std::vector<ChartNotes::Period> periods;
  if (std::isnan(cells.endOfAbsolute())) return periods;
  const double now = tissue().now();
  for (const auto [upstroke, end] : actionPotentials(cells.shape())) {
    // The next beat cuts the last one's periods short.
    for (ChartNotes::Period& earlier : periods) earlier.to = std::min(earlier.to, timeOf(upstroke));
    const double repolarised = end < potentials_.size() ? timeOf(end) : HUGE_VAL;
    const double absolute = std::min(now, repolarised + cells.endOfAbsolute());
    periods.push_back({timeOf(upstroke), absolute, "Absolutely refractory"});
    periods.push_back(
        {absolute, std::min(now, repolarised + cells.endOfRelative()), "Relatively refractory", true});
  }
  std::erase_if(periods, [](const ChartNotes::Period& period) { return period.to <= period.from; });
  return periods;
}

void TraceNotes::save(Snapshot& snapshot) const {
  snapshot.put(isOfProbe_ ? savedProbeTrace : savedCentreTrace,
               std::vector(potentials_.begin(), potentials_.end()), {.unit = "mV"});
}

void TraceNotes::restore(const Snapshot& snapshot) {
  isOfProbe_ = snapshot.contains(savedProbeTrace);
  const char* name = isOfProbe_ ? savedProbeTrace : savedCentreTrace;
  const std::vector<float> kept = snapshot.contains(name) ? snapshot.get<float>(name) : std::vector<float>();
  potentials_.assign(kept.begin(), kept.end());
}

}  // namespace rotorlab
