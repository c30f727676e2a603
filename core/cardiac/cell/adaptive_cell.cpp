#include "core/cardiac/cell/adaptive_cell.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/cardiac/cell/model/algebra.h"
#include "core/cardiac/cell/single_cell.h"
#include "core/support/errors.h"

namespace rotorlab {
namespace {

/// In double precision, the line that bridges a 0/0 point can be far narrower than in a kernel.
std::vector<Expr> bridgedRates(CellModel& model, Surroundings surroundings) {
  return regroupProducts(
      model.graph, surroundings == Surroundings::Tissue ? unpacedRates(model, model.graph) : model.rates,
      1e-4 / std::abs(model.potential.factor));
}

}  // namespace

// If the rates vary with time in a way that has no edges, only short steps make sure that a pulse is seen.
AdaptiveCell::AdaptiveCell(CellModel model, std::span<const double> constants, std::vector<double> state,
                           Surroundings surroundings)
    : model_(std::move(model)),
      constants_(constants.begin(), constants.end()),
      state_(std::move(state)),
      surroundings_(surroundings),
      rates_(bridgedRates(model_, surroundings)),
      slopes_(slopesOf(model_.graph, rates_)),
      evaluator_(model_.graph, rates_),
      slopeEvaluator_(model_.graph, slopes_.entries),
      switches_(model_.graph, rates_, constants,
                surroundings == Surroundings::Alone ? model_.protocol : std::vector<Pulse>()),
      solver_(equations(), state_, switches_.varyBetween() ? 0.1 : 10) {
  evaluator_.setUniforms(constants, 0);
  slopeEvaluator_.setUniforms(constants, 0);
}

AdaptiveCell::Slopes AdaptiveCell::slopesOf(Graph& graph, const std::vector<Expr>& rates) {
  Slopes slopes;
  for (std::size_t row = 0; row < rates.size(); ++row) {
    for (const std::size_t column : statesIn(graph, rates[row])) {
      slopes.entries.push_back(derivativeOf(graph, rates[row], graph.leaf(Op::State, column)));
      slopes.places.push_back(column * rates.size() + row);
    }
  }
  return slopes;
}

StiffSolver::Equations AdaptiveCell::equations() {
  return {
      [this](double time, auto state, auto rates) { computeRates(stretchStart_ + time, state, rates); },
      [this](double time, auto state, auto slopes) { computeSlopes(stretchStart_ + time, state, slopes); }};
}

void AdaptiveCell::stimulate() {
  drive({time_ + stimulusLength, stimulusStrength, stimulusCeiling});
}

void AdaptiveCell::drive(const Drive& drive) {
  drive_ = drive;
  if (drive.clamp) state_[0] = model_.potential.fromMillivolts(*drive.clamp);
  stretchEnd_ = time_;
}

void AdaptiveCell::moveTo(double time, std::vector<double> state) {
  time_ = time;
  state_ = std::move(state);
}

double AdaptiveCell::ownSlope() {
  load(evaluator_, time_, state_);
  evaluator_.run();
  return model_.potential.factor * evaluator_.output(0)[0];
}

void AdaptiveCell::beginStretch() {
  constexpr double longest = 2000;
  stretchStart_ = time_;
  stretchEnd_ =
      switches_.next(time_, time_ < drive_.until ? std::min(drive_.until, time_ + longest) : time_ + longest);
  pace_ = model_.paceAt((stretchStart_ + stretchEnd_) / 2);
  isStuck_ = false;
  solver_.restart(state_, stretchEnd_ - stretchStart_);
}

void AdaptiveCell::advanceTo(double time) {
  // In ms. The solver counts as stuck if it needs too many steps for one stride.
  constexpr double stride = 1;
  constexpr double rescueLength = 10;
  while (time_ < time) {
    if (time_ >= stretchEnd_) beginStretch();
    const double target = std::min({time, stretchEnd_, time_ + stride});
    const bool isWorthSolving = target - time_ > TimeSwitches::resolution;
    if (isWorthSolving && !isStuck_ && !solver_.solve(target - stretchStart_, state_)) {
      isStuck_ = true;
      stretchEnd_ = std::min(stretchEnd_, time_ + rescueLength);
    }
    if (isWorthSolving && isStuck_) stepTo(target);
    time_ = target;
    if (!(std::abs(millivolts()) < 1000)) blowUp(time_);
  }
}

void AdaptiveCell::load(Evaluator& evaluator, double time, std::span<const double> state) const {
  // At the ends of a stretch, the rates must be those from inside it.
  evaluator.input(Op::Time)[0] = std::max(stretchStart_ + TimeSwitches::resolution,
                                          std::min(time, stretchEnd_ - TimeSwitches::resolution));
  evaluator.input(Op::Pace)[0] = pace_;
  for (std::size_t i = 0; i < state.size(); ++i) evaluator.input(Op::State, i)[0] = state[i];
}

/// It fades over one millivolt, because a sharp end would flip to and fro in a cell that does not fire.
double AdaptiveCell::stimulusAt(double potential) const {
  if (stretchStart_ >= drive_.until) return 0;
  const double share = std::clamp(drive_.ceiling + 0.5 - model_.potential.toMillivolts(potential), 0.0, 1.0);
  return share * drive_.strength / model_.potential.factor;
}

void AdaptiveCell::computeRates(double time, std::span<const double> state, std::span<double> rates) {
  load(evaluator_, time, state);
  evaluator_.run();
  for (std::size_t i = 0; i < rates.size(); ++i) rates[i] = evaluator_.output(i)[0];
  rates[0] = isClamped() ? 0 : rates[0] + stimulusAt(state[0]);
}

void AdaptiveCell::computeSlopes(double time, std::span<const double> state, std::span<double> slopes) {
  load(slopeEvaluator_, time, state);
  slopeEvaluator_.run();
  for (std::size_t i = 0; i < slopes_.places.size(); ++i) {
    // A slope may be infinite where its rate is not, as that of a root is at 0.
    const double slope = slopeEvaluator_.output(i)[0];
    slopes[slopes_.places[i]] =
        std::isfinite(slope) && (!isClamped() || slopes_.places[i] % state.size() != 0) ? slope : 0;
  }
}

void AdaptiveCell::stepTo(double time) {
  if (!fixedStep_) {
    const CellProgram program = compileCell(model_, Scheme::RushLarsen, surroundings_);
    fixedStep_.emplace(program.graph, program.next);
  }
  Evaluator& evaluator = *fixedStep_;
  const long steps = std::lround(std::ceil((time - time_) / rescueStep));
  const double step = (time - time_) / static_cast<double>(steps);
  evaluator.setUniforms(constants_, step);
  rescuedTime_ += time - time_;
  std::vector<double> next(state_.size());
  for (long taken = 0; taken < steps; ++taken) {
    load(evaluator, time_ + step / 2, state_);
    evaluator.run();
    for (std::size_t i = 0; i < next.size(); ++i) next[i] = evaluator.output(i)[0];
    next[0] = isClamped() ? state_[0] : next[0] + step * stimulusAt(state_[0]);
    if (!std::ranges::all_of(next, [](double value) { return std::isfinite(value); }))
      blowUp(time_ + step / 2);
    state_.swap(next);
    time_ += step;
  }
}

void AdaptiveCell::blowUp(double time) {
  std::vector<double> rates(state_.size());
  computeRates(time, state_, rates);
  const auto bad = std::ranges::find_if(rates, [](double rate) { return !std::isfinite(rate); });
  const std::string cause =
      bad == rates.end() || !(std::abs(millivolts()) < 1000)
          ? fmt::format("the potential, {}, is {:.4g} mV", model_.states[0].name, millivolts())
          : fmt::format("the rate of {} is not a finite number",
                        model_.states[static_cast<std::size_t>(bad - rates.begin())].name);
  throw RunError(
      fmt::format("{}: the cell blew up at {:.6g} ms, where {}. Check its equations and constants.",
                  model_.origin, time_, cause));
}

}  // namespace rotorlab
