#include "core/cardiac/cell/wave_speed.h"

#include <algorithm>
#include <cmath>

namespace rotorlab {
namespace {

/// In widths of the front. Below the first, the error goes with the square of the spacing.
constexpr double finestSpacing = 0.35;
constexpr double nextSpacing = 0.5;

double shareOfRiseTo(double level, double before, double after) {
  return before < level ? (level - before) / (after - before) : 0;
}

}  // namespace

WaveSpeed::WaveSpeed(const CellType& cells, std::vector<double> constants)
    : cells_(&cells),
      constants_(std::move(constants)),
      riseTime_(cells.sampleBeat(constants_)->shape.riseTime()),
      frontWidth_(std::sqrt(CablePlan::diffusion * riseTime_)),
      finestStep_(
          std::min(riseTime_ / 40, cells.cablePlan(constants_, finestSpacing * frontWidth_).step / 2.2)) {}

/// A cell without a beat has no front, and one that needs very short steps would take too long to measure.
bool WaveSpeed::canMeasure() const {
  constexpr double mostStepsInARise = 2000;
  return riseTime_ > 0 && riseTime_ / finestStep_ <= mostStepsInARise;
}

double WaveSpeed::at(double spacing, double step) {
  if (!canMeasure()) return 0;
  const auto extrapolated = [](double near, double far, double share) {
    return near > 0 && far > 0 ? near + (near - far) * share : near;
  };
  if (step < finestStep_)
    return extrapolated(at(spacing, finestStep_), at(spacing, 2 * finestStep_), 1 - step / finestStep_);
  if (const double finest = finestSpacing * frontWidth_; spacing < finest) {
    const double next = nextSpacing * frontWidth_;
    return extrapolated(at(finest, step), at(next, step),
                        (finest * finest - spacing * spacing) / (next * next - finest * finest));
  }
  const auto [entry, isNew] = known_.try_emplace({spacing, step});
  if (isNew) entry->second = measured(spacing, step, {1});
  return entry->second;
}

double WaveSpeed::at(double spacing, double step, const std::vector<double>& shares) {
  if (!canMeasure()) return 0;
  double fastestRate = 0;
  double squaredReach = 0;
  for (std::size_t index = 0; index < shares.size(); ++index) {
    const double squared = std::pow(spacing * static_cast<double>(index + 1), 2);
    fastestRate += 4 * CablePlan::diffusion * std::abs(shares[index]) / squared;
    squaredReach += shares[index] * squared;
  }
  const double stable = 1.9 / (cells_->diffusionLoad() * fastestRate + cells_->stiffness(constants_));
  // On a fine mesh the error is small, and is that of the plain cable with the same leading term.
  if (shares.size() == 1 || spacing * static_cast<double>(shares.size()) < 2 * finestSpacing * frontWidth_)
    return at(std::sqrt(std::max(squaredReach, 0.0)), std::min(step, stable));
  if (step > 0) return measured(spacing, std::min(step, stable), shares);
  const double shortest = std::min(finestStep_, stable / 2);
  return std::max(0.0, 2 * measured(spacing, shortest, shares) - measured(spacing, 2 * shortest, shares));
}

double WaveSpeed::measured(double spacing, double step, const std::vector<double>& shares) const {
  constexpr double level = -40;
  const CellModel& model = cells_->model();
  std::vector<double> start = model.initialState();
  start[0] = model.potential.toMillivolts(start[0]);
  const double reach = spacing * static_cast<double>(shares.size());
  Cable cable(cells_->program(), constants_, start,
              {.spacing = spacing,
               .step = step,
               .length = std::max(26 * frontWidth_, 16.5 * reach),
               .shares = shares});
  // By the first of these nodes the wave has forgotten its stimulus, and at the second it does not yet feel
  // the far end. Each stands for the mean over one reach.
  const std::size_t first = cable.nodes() / 2;
  const std::size_t last = cable.nodes() * 4 / 5;
  const double patience = 30 * riseTime_ * std::clamp(reach / frontWidth_, 1.0, 4.0);
  std::vector<double> arrivals(last + shares.size(), NAN);
  std::vector<double> before(arrivals.size());
  std::size_t waiting = cable.nodes() / 6;
  double latest = 0;
  for (long count = 0; waiting < arrivals.size(); ++count) {
    const double time = static_cast<double>(count) * step;
    if (time - latest > patience) return 0;
    if (time < 3 * riseTime_) cable.stimulate();
    for (std::size_t node = waiting; node < arrivals.size(); ++node) before[node] = cable.millivolts(node);
    cable.advance();
    for (std::size_t node = waiting; node < arrivals.size(); ++node) {
      const double after = cable.millivolts(node);
      if (!(std::abs(after) < 200)) return 0;
      if (after >= level && std::isnan(arrivals[node]))
        latest = arrivals[node] = time + step * shareOfRiseTo(level, before[node], after);
    }
    while (waiting < arrivals.size() && !std::isnan(arrivals[waiting])) ++waiting;
  }
  double delay = 0;
  for (std::size_t offset = 0; offset < shares.size(); ++offset)
    delay += (arrivals[last + offset] - arrivals[first + offset]) / static_cast<double>(shares.size());
  // Cells that fire by themselves all arrive at once.
  const double speed = static_cast<double>(last - first) * spacing / delay;
  return speed > 0 && speed * step < 0.9 * reach ? speed : 0;
}

}  // namespace rotorlab
