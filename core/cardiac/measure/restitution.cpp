#include "core/cardiac/measure/restitution.h"
#include "core/cardiac/cell/wave_speed.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace rotorlab {
namespace {

CablePlan fibreOf(const CellType& cells, const Parameters& parameters, double spacing) {
  CablePlan plan = cells.cablePlan(cells.constants(parameters), spacing);
  plan.step = std::min(plan.step, 1.25 * spacing * spacing);
  plan.length = 8;
  return plan;
}

void warnOfCoarseFibre(const CellType& cells, const Parameters& parameters,
                       std::vector<std::string>& warnings) {
  WaveSpeed speed(cells, cells.constants(parameters));
  const auto percentAt = [&](double spacing) {
    return 100 * (1 - speed.at(spacing, fibreOf(cells, parameters, spacing).step) / speed.at(0, 0));
  };
  const double spacing = parameters.number("restitution.dx");
  if (!(percentAt(spacing) > 10)) return;
  warnings.push_back(
      fmt::format("The fibre's grid and step make its velocities about {:.0f} % too low. With restitution.dx "
                  "= {:g}, the error is about {:.0f} %.",
                  percentAt(spacing), spacing / 2, percentAt(spacing / 2)));
}

/// A cable whose waves are timed at two places, and whose action potentials at the second.
class TimedCable {
 public:
  struct Wave {
    double diastole = NAN;
    double duration = NAN;
    double velocity = NAN;
  };

  TimedCable(const CellType& cells, const Parameters& parameters)
      : TimedCable(cells, parameters, fibreOf(cells, parameters, parameters.number("restitution.dx"))) {}

  const std::vector<Wave>& waves() const { return waves_; }
  bool isAtRest() const { return cable_.millivolts(far_) <= repolarised_; }
  void stimulate() { cable_.stimulate(); }

  void runFor(double duration) {
    for (long steps = std::lround(duration / step_); steps > 0; --steps) {
      const double nearBefore = cable_.millivolts(near_);
      const double farBefore = cable_.millivolts(far_);
      cable_.advance();
      time_ += step_;
      const auto crossing = [&](std::size_t node, double before, double level) {
        return time_ - step_ * (cable_.millivolts(node) - level) / (cable_.millivolts(node) - before);
      };
      const double far = cable_.millivolts(far_);
      if (!(std::abs(far) < 200)) throw RunError("The fibre blew up. Check the cell's constants.");
      if (nearBefore < excited_ && cable_.millivolts(near_) >= excited_)
        nearFired_ = crossing(near_, nearBefore, excited_);
      if (farBefore < excited_ && far >= excited_) {
        farFired_ = crossing(far_, farBefore, excited_);
        waves_.push_back(
            {.diastole = farFired_ - farRecovered_, .velocity = distance_ / (farFired_ - nearFired_)});
      }
      if (farBefore > repolarised_ && far <= repolarised_ && !waves_.empty() &&
          std::isnan(waves_.back().duration)) {
        farRecovered_ = crossing(far_, farBefore, repolarised_);
        waves_.back().duration = farRecovered_ - farFired_;
      }
    }
  }

  /// Until the wave that has just been started has passed, if it does.
  void runOut() {
    runFor(60);
    for (int wait = 0; wait < 200 && !isAtRest(); ++wait) runFor(10);
  }

 private:
  TimedCable(const CellType& cells, const Parameters& parameters, const CablePlan& plan)
      : cable_(cells.singleCellProgram(), cells.constants(parameters), cells.model().initialState(), plan),
        step_(plan.step),
        near_(cable_.nodes() * 2 / 5),
        far_(cable_.nodes() * 7 / 10),
        distance_(static_cast<double>(far_ - near_) * plan.spacing *
                  std::sqrt(parameters.number("tissue.diffusion") / CablePlan::diffusion)),
        excited_(parameters.number("activation.level")),
        repolarised_(parameters.number("measure.repolarised")) {}

  Cable cable_;
  double step_;
  std::size_t near_;
  std::size_t far_;
  double distance_;
  double excited_;
  double repolarised_;
  double time_ = 0;
  double nearFired_ = NAN;
  double farFired_ = NAN;
  double farRecovered_ = NAN;
  std::vector<Wave> waves_;
};

struct Measured {
  Series rows{4};
  std::vector<double> unsettledPeriods;
};

void report(const Study::Watcher& watcher, double share) {
  if (!watcher(share)) throw RunError("Interrupted.");
}

/// Whether every stimulus made a wave.
bool paceTrain(TimedCable& cable, double period, int beats) {
  const std::size_t before = cable.waves().size();
  for (int beat = 0; beat < beats; ++beat) {
    cable.stimulate();
    cable.runFor(period);
  }
  return std::ssize(cable.waves()) == static_cast<long>(before) + beats;
}

Measured byS1S2(TimedCable cable, const Parameters& parameters, const Study::Watcher& watcher) {
  const double period = parameters.number("restitution.period");
  const int beats = static_cast<int>(parameters.number("restitution.beats"));
  for (int beat = 1; beat < beats; ++beat) {
    report(watcher, 0.4 * beat / beats);
    paceTrain(cable, period, 1);
  }
  cable.stimulate();
  double interval = 60;
  cable.runFor(interval);
  for (; interval < period && !cable.isAtRest(); ++interval) cable.runFor(1);

  // Each S2 goes on from the same last S1, and they crowd where the curve bends.
  Series rows(4);
  const double earliest = interval;
  for (double gap = 4; interval <= period; gap = std::round(1.25 * gap)) {
    report(watcher, 0.4 + 0.6 * std::sqrt((interval - earliest) / (period - earliest + 1)));
    TimedCable trial = cable;
    trial.stimulate();
    trial.runOut();
    const TimedCable::Wave wave =
        trial.waves().size() > cable.waves().size() ? trial.waves().back() : TimedCable::Wave();
    if (wave.diastole > 0 && wave.duration > 0)
      rows.addRow({interval, wave.diastole, wave.duration, wave.velocity});
    cable.runFor(gap);
    interval += gap;
  }
  return {std::move(rows)};
}

/// Whether the latest finished beats each repeat the one before the last, as they also do in steady
/// alternans.
bool hasSettled(const TimedCable& cable) {
  constexpr double tolerance = 0.15;  // ms
  std::span<const TimedCable::Wave> waves = cable.waves();
  if (!waves.empty() && std::isnan(waves.back().duration)) waves = waves.first(waves.size() - 1);
  if (waves.size() < 4) return false;
  waves = waves.last(4);
  return std::abs(waves[3].duration - waves[1].duration) < tolerance &&
         std::abs(waves[2].duration - waves[0].duration) < tolerance;
}

/// Paces for at least `beats`, and for up to five times as many until they have settled. Returns whether
/// every stimulus made a wave.
bool paceUntilSettled(TimedCable& cable, double period, int beats) {
  for (int beat = 0; beat < beats || (beat < 5 * beats && !hasSettled(cable)); ++beat) {
    if (!paceTrain(cable, period, 1)) return false;
  }
  return true;
}

/// The last two beats at each period, which differ if there is alternans.
Measured byShortening(TimedCable cable, const Parameters& parameters, const Study::Watcher& watcher) {
  constexpr double shortest = 40;
  const double longest = parameters.number("restitution.period");
  const int beats = static_cast<int>(parameters.number("restitution.beats"));
  Measured measured;
  for (double period = longest; period > shortest;) {
    report(watcher, std::min(0.95, 1.2 * (1 - period / longest)));
    if (!paceUntilSettled(cable, period, beats)) break;
    if (!hasSettled(cable)) measured.unsettledPeriods.push_back(period);
    TimedCable ending = cable;
    ending.runOut();
    for (const TimedCable::Wave& wave : std::span(ending.waves()).last(2)) {
      if (wave.diastole > 0 && wave.duration > 0)
        measured.rows.addRow({period, wave.diastole, wave.duration, wave.velocity});
    }
    const double next = std::round(period - std::fmax(5, 0.3 * ending.waves().back().diastole));
    // A sudden change of period sets off an alternation, which hardly decays where the slope is near 1. Two
    // half changes, a beat apart, set off two that cancel.
    if (!paceTrain(cable, (period + next) / 2, 1)) break;
    period = next;
  }
  return measured;
}

std::vector<std::string> warningsOf(const std::vector<double>& unsettledPeriods) {
  if (unsettledPeriods.empty()) return {};
  return {
      fmt::format("The beats had not settled at a period of {} ms, so the slope and any alternans there are "
                  "uncertain. Raise restitution.beats.",
                  fmt::join(unsettledPeriods, ", "))};
}

Study::Outcome outcomeOf(Measured measured) {
  Series& rows = measured.rows;
  if (rows.rowCount() < 2)
    throw RunError(
        "Too few waves got through the fibre. Raise restitution.period, or check the cell's constants.");
  std::vector<std::array<double, 3>> points(rows.rowCount());
  for (std::size_t row = 0; row < points.size(); ++row)
    points[row] = {rows.at(row, 1), rows.at(row, 2), rows.at(row, 3)};
  std::ranges::sort(points);
  Curve duration;
  Curve velocity{.colour = 1};
  double steepest = -HUGE_VAL;
  for (const auto& [diastole, lasted, speed] : points) {
    const auto earlier = std::ranges::upper_bound(duration.x, diastole - 3) - duration.x.begin();
    if (earlier > 0)
      steepest = std::max(steepest, (lasted - *(duration.y.begin() + earlier - 1)) /
                                        (diastole - *(duration.x.begin() + earlier - 1)));
    duration.x.push_back(diastole);
    duration.y.push_back(lasted);
    velocity.y.push_back(speed);
  }
  velocity.x = duration.x;
  const Axis across{"Diastolic interval (ms)"};
  return {{"restitution",
           {{"interval_ms"}, {"diastole_ms"}, {"apd_ms"}, {"velocity_mm_per_ms"}},
           std::move(rows)},
          {{across, {"Duration (ms)"}, {duration}}, {across, {"Velocity (mm/ms)"}, {velocity}}},
          fmt::format("The steepest slope of the duration is {:.2g}. A slope above 1 predicts alternans.",
                      steepest),
          warningsOf(measured.unsettledPeriods)};
}

}  // namespace

void declareRestitution(ParameterReader& reader) {
  reader.declare({"restitution.period", "Restitution period", "ms", 800.0, 50, 5000,
                  "Of the S1 beats, and the longest of the dynamic protocol.", true});
  reader.declare({.key = "restitution.beats",
                  .label = "Restitution beats",
                  .initial = 6.0,
                  .minimum = 3,
                  .maximum = 200,
                  .help = "At each period, before anything is measured.",
                  .whole = true});
  reader.declare({"restitution.dx", "Restitution spacing", "mm", 0.2, 0.01, 0.5,
                  "Of the fibre in which restitution is measured, at a diffusion of 0.1 mm²/ms.", true});
}

std::vector<Study> restitutionStudies(const CellType& cells) {
  const auto by = [&cells](auto protocol) {
    return [&cells, protocol](const Parameters& parameters, const Study::Watcher& watcher) {
      Study::Outcome outcome = outcomeOf(protocol(TimedCable(cells, parameters), parameters, watcher));
      warnOfCoarseFibre(cells, parameters, outcome.warnings);
      return outcome;
    };
  };
  return {{"s1s2", "Restitution, S1-S2", by(byS1S2)}, {"dynamic", "Restitution, Dynamic", by(byShortening)}};
}

}  // namespace rotorlab
