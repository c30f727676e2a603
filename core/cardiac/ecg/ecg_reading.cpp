#include "core/cardiac/ecg/ecg_reading.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <optional>

namespace rotorlab {
namespace {

using Millisecond = std::ptrdiff_t;

double distanceOfLeads(const EightLeads& first, const EightLeads& second) {
  double sum = 0;
  for (std::size_t lead = 0; lead < first.size(); ++lead)
    sum += (first[lead] - second[lead]) * (first[lead] - second[lead]);
  return std::sqrt(sum);
}

/// The waves are found by the speed at which the eight leads together move, in mV/ms.
class WaveFinder {
 public:
  explicit WaveFinder(std::span<const EightLeads> samples) : samples_(samples), count_(std::ssize(samples)) {
    for (Millisecond time = 0; time < count_; ++time)
      speeds_.push_back(distanceOfLeads(at(time + 2), at(time - 2)) / 4);
  }

  std::vector<EcgReading::Beat> beats() const {
    std::vector<std::pair<Millisecond, Millisecond>> complexes;
    for (Millisecond time = 0; time < count_; ++time) {
      const double peak = speed(time);
      if (peak < leastQrsSpeed || peak < fastestIn(time - 150, time + 150) ||
          peak < 0.45 * fastestIn(time - 450, time + 450))
        continue;
      // In a tachycardia or a fibrillation, no complex stands out of the line.
      if (peak < 9 * usualSpeedIn(time - 400, time + 400)) continue;
      const std::optional<Millisecond> onset = lullFrom(time, -1, std::min(0.07 * peak, 0.014));
      const std::optional<Millisecond> end = endOfQrs(time);
      // Anything briefer is the jump of a shock.
      if (onset && end && *end - *onset >= 45) complexes.emplace_back(*onset, *end);
      time += 150;
    }
    std::vector<EcgReading::Beat> found;
    for (std::size_t i = 0; i < complexes.size(); ++i) {
      const auto [onset, end] = complexes[i];
      const double lastEnd = found.empty() ? 0 : std::fmax(found.back().tEnd, found.back().end);
      found.push_back({onsetOfP(static_cast<Millisecond>(lastEnd), onset), static_cast<double>(onset),
                       static_cast<double>(end),
                       endOfT(onset, end, i + 1 < complexes.size() ? complexes[i + 1].first : count_),
                       axisOf(onset, end)});
    }
    return found;
  }

  /// Whether the leads did not come to rest in so many ms before a time.
  bool isRestlessBefore(Millisecond time, Millisecond span) const {
    return usualSpeedIn(time - span, time) > 0.006;
  }

  /// The shortest cycle after which the last two seconds repeat, or NaN.
  double lastPeriod() const {
    constexpr Millisecond span = 1000;
    constexpr Millisecond longest = 700;
    const auto misfit = [&](Millisecond lag) {
      double sum = 0;
      for (Millisecond time = count_ - span; time < count_; time += 4)
        sum += distanceOfLeads(at(time), at(time - lag));
      return sum;
    };
    const double unrelated = misfit(80);
    for (Millisecond lag = 150; lag < longest && count_ > span + longest; ++lag) {
      const double own = misfit(lag);
      if (own < 0.25 * unrelated && own < misfit(lag + 1)) return static_cast<double>(lag);
    }
    return NAN;
  }

 private:
  static constexpr double leastQrsSpeed = 0.04;

  const EightLeads& at(Millisecond time) const {
    return samples_[static_cast<std::size_t>(std::clamp<Millisecond>(time, 0, count_ - 1))];
  }
  double speed(Millisecond time) const {
    return speeds_[static_cast<std::size_t>(std::clamp<Millisecond>(time, 0, count_ - 1))];
  }

  double fastestIn(Millisecond from, Millisecond to) const {
    double fastest = 0;
    for (Millisecond time = from; time <= to; ++time) fastest = std::max(fastest, speed(time));
    return fastest;
  }

  /// The median.
  double usualSpeedIn(Millisecond from, Millisecond to) const {
    std::vector<double> speeds(speeds_.begin() + std::clamp<Millisecond>(from, 0, count_ - 1),
                               speeds_.begin() + std::min(to, count_));
    const auto middle = speeds.begin() + std::ssize(speeds) / 2;
    std::ranges::nth_element(speeds, middle);
    return *middle;
  }

  /// The first time, going one way, from which the speed stays below a limit for a while.
  std::optional<Millisecond> lullFrom(Millisecond start, Millisecond way, double limit) const {
    constexpr Millisecond lull = 10;
    constexpr Millisecond reach = 220;
    for (Millisecond time = start; std::abs(time - start) < reach && time >= lull && time + lull < count_;
         time += way) {
      if (fastestIn(std::min(time, time + way * lull), std::max(time, time + way * lull)) < limit)
        return time;
    }
    return std::nullopt;
  }

  /// The ST segment of a wide beat slopes, so the limit is higher than at the onset.
  std::optional<Millisecond> endOfQrs(Millisecond peak) const {
    return lullFrom(peak, 1, std::clamp(0.1 * speed(peak), 0.012, 0.02));
  }

  /// A P wave is the last movement before the QRS that rises out of a level line.
  double onsetOfP(Millisecond earliest, Millisecond qrs) const {
    constexpr double leastSpeed = 0.003;
    constexpr Millisecond longestPr = 420;
    earliest = std::max(earliest, qrs - longestPr);
    Millisecond peak = qrs - 25;
    for (Millisecond time = peak; time > earliest + 40; --time) {
      if (speed(time) > speed(peak)) peak = time;
    }
    if (speed(peak) < leastSpeed) return NAN;
    for (Millisecond time = peak; time >= earliest + 15; --time) {
      if (fastestIn(time - 15, time) < 0.08 * std::min(speed(peak), 0.015)) return static_cast<double>(time);
    }
    return NAN;
  }

  /// Where the tangent to the steepest fall of the T wave meets the level before the QRS.
  double endOfT(Millisecond onset, Millisecond end, Millisecond next) const {
    constexpr Millisecond longestQt = 750;
    const auto size = [&](Millisecond time) { return distanceOfLeads(at(time), at(onset)); };
    const auto fall = [&](Millisecond time) { return (size(time - 3) - size(time + 3)) / 6; };
    const Millisecond last = std::min(next, onset + longestQt) - 3;
    Millisecond peak = end + 40;
    for (Millisecond time = peak; time < last; ++time) {
      if (size(time) > size(peak)) peak = time;
    }
    Millisecond steepest = peak;
    Millisecond time = peak;
    for (; time < last && size(time) > 0.25 * size(peak); ++time) {
      if (fall(time) > fall(steepest)) steepest = time;
    }
    if (time >= last || !(fall(steepest) > 0) || size(peak) < 0.05) return NAN;
    return std::round(static_cast<double>(steepest) + size(steepest) / fall(steepest));
  }

  /// From the areas in I and aVF. A unipolar lead is smaller than a bipolar one by the root of 3/4.
  double axisOf(Millisecond onset, Millisecond end) const {
    double left = 0;
    double down = 0;
    for (Millisecond time = onset; time <= end; ++time) {
      left += at(time)[0] - at(onset)[0];
      down += at(time)[1] - at(onset)[1] - (at(time)[0] - at(onset)[0]) / 2;
    }
    return std::round(std::atan2(2 / std::numbers::sqrt3 * down, left) * 180 / std::numbers::pi);
  }

  std::span<const EightLeads> samples_;
  Millisecond count_;
  std::vector<double> speeds_;
};

}  // namespace

std::string EcgReading::text() const {
  const auto shown = [](double value, const char* unit) {
    return std::isnan(value) ? std::string("–") : fmt::format("{:.0f}{}", value + 0.0, unit);
  };
  return fmt::format("Rate {}   PR {}   QRS {}   QT {}   Axis {}", shown(rate, "/min"), shown(pr, " ms"),
                     shown(qrs, " ms"), shown(qt, " ms"), shown(axis, "°"));
}

EcgReading readEcg(std::span<const EightLeads> samples) {
  constexpr double longestPause = 2500;
  constexpr std::size_t beatsInRate = 6;
  constexpr Millisecond lately = 900;
  if (samples.empty()) return {};
  const WaveFinder finder(samples);
  EcgReading reading{finder.beats()};
  const std::vector<EcgReading::Beat>& beats = reading.beats;
  const auto now = static_cast<double>(samples.size());
  const double pause = beats.empty() ? HUGE_VAL : now - beats.back().onset;
  // One steep swing of a coarse fibrillation may look like a complex, but the line is not level before it.
  const bool isLoneSwing = pause <= lately && beats.back().onset > lately &&
                           finder.isRestlessBefore(static_cast<Millisecond>(beats.back().onset), lately) &&
                           (beats.size() == 1 || beats.back().onset - beats[beats.size() - 2].onset > lately);
  if (isLoneSwing || (pause > lately && finder.isRestlessBefore(std::ssize(samples), lately))) {
    reading.rate = std::round(60'000 / finder.lastPeriod());
    return reading;
  }
  if (pause > longestPause) return reading;
  std::size_t cycles = 0;
  while (cycles + 1 < std::min(beats.size(), beatsInRate) &&
         beats[beats.size() - 1 - cycles].onset - beats[beats.size() - 2 - cycles].onset < longestPause)
    ++cycles;
  if (cycles > 0)
    reading.rate = std::round(60'000 * static_cast<double>(cycles) /
                              (beats.back().onset - beats[beats.size() - 1 - cycles].onset));
  if (cycles > 1) {
    std::vector<double> lengths;
    for (std::size_t i = beats.size() - cycles; i < beats.size(); ++i)
      lengths.push_back(beats[i].onset - beats[i - 1].onset);
    reading.irregularity =
        std::round((std::ranges::max(lengths) - std::ranges::min(lengths)) * reading.rate / 600);
  }
  // The end of some T waves cannot be found, and their beats must not be passed over for good.
  constexpr double longestWait = 600;
  const EcgReading::Beat& beat = cycles > 0 && std::isnan(beats.back().tEnd) && pause < longestWait
                                     ? beats[beats.size() - 2]
                                     : beats.back();
  reading.pr = beat.onset - beat.pOnset;
  reading.qrs = beat.end - beat.onset;
  reading.qt = beat.tEnd - beat.onset;
  reading.axis = beat.axis;
  return reading;
}

}  // namespace rotorlab
