#include "core/cardiac/cell/cell_survey.h"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>

#include "core/cardiac/cell/beat.h"
#include "core/cardiac/cell/model/algebra.h"
#include "core/support/memo.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

CellProgram programForTissue(const CellModel& model) {
  return compileCell(model, Scheme::RushLarsen, Surroundings::Tissue);
}

void loadState(Evaluator& evaluator, const std::vector<double>& state) {
  for (std::size_t i = 0; i < state.size(); ++i) evaluator.input(Op::State, i)[0] = state[i];
}

constexpr double longestSurveyedBeat = 1500;

std::vector<double> decaysDuring(const Beat& beat, CellModel model) {
  // Of a cell that cannot be solved, any state but the potential may be stiff.
  std::vector<double> decays(model.states.size(), beat.states.empty() ? HUGE_VAL : 0);
  decays[0] = beat.states.empty() ? 0 : HUGE_VAL;
  std::vector<Expr> slopes = unpacedRates(model, model.graph);
  for (std::size_t i = 0; i < slopes.size(); ++i)
    slopes[i] = derivativeOf(model.graph, slopes[i], model.graph.leaf(Op::State, i));
  Evaluator evaluator(model.graph, slopes);
  evaluator.setUniforms(model.defaultConstants(), 0);
  for (const std::vector<double>& state : beat.states) {
    loadState(evaluator, state);
    evaluator.run();
    // Sodium channels make any potential stiff for a moment, and the step has to resolve that moment anyway.
    decays[0] = std::fmin(decays[0], -evaluator.output(0)[0]);
    for (std::size_t i = 1; i < decays.size(); ++i) decays[i] = std::fmax(decays[i], -evaluator.output(i)[0]);
  }
  return decays;
}

/// One beat by the adaptive solver, and the same beat in the fixed steps of tissue.
class StepTrial {
 public:
  StepTrial(const CellModel& model, std::span<const double> constants)
      : program_(programForTissue(model)),
        constants_(constants.begin(), constants.end()),
        start_(excitedState(program_, constants, model.initialState())),
        reference_(adaptiveBeat(model, constants, start_, longestSurveyedBeat)) {}

  const CellProgram& program() const { return program_; }
  const Beat& reference() const { return reference_; }

  /// The time that a beat has to be followed for.
  double length() const { return std::fmin(longestSurveyedBeat, 1.2 * exactShape(HUGE_VAL).duration + 40); }

  BeatShape shapeAt(double step, double length, bool inSingle = false) const {
    SingleCell cell(program_, constants_, start_, step);
    if (inSingle) cell.roundToSingle();
    return {tryBeat(cell, step, length), program_.potential};
  }

  /// As a share of the beat's height. NaN if it blows up.
  double errorOfPeak(double step) const {
    constexpr double upstroke = 20;
    const BeatShape whole = exactShape(HUGE_VAL);
    // The potential of a passive cell may not move at all.
    const double height = std::max(whole.peak - whole.rest, 10.0);
    return std::abs(shapeAt(step, upstroke).peak - exactShape(upstroke).peak) / height;
  }

  /// By what share this beat is too long. Infinite if it blew up or did not end, and NaN if the adaptive one
  /// did not.
  double errorOf(const BeatShape& shape) const {
    const double exact = exactShape(length()).duration;
    if (std::isnan(exact)) return std::isnan(shape.peak) && !reference_.states.empty() ? HUGE_VAL : NAN;
    // A cell that does not fire has a "beat" too short to be measured to a percent.
    return std::isnan(shape.duration) ? HUGE_VAL : (shape.duration - exact) / std::max(exact, 20.0);
  }

 private:
  BeatShape exactShape(double length) const {
    Beat part{.interval = reference_.interval};
    for (const std::vector<double>& state : reference_.states) {
      if (static_cast<double>(part.states.size()) * part.interval > length) break;
      part.states.push_back({state[0]});
    }
    return {part, program_.potential};
  }

  CellProgram program_;
  std::vector<double> constants_;
  std::vector<double> start_;
  Beat reference_;
};

bool agree(const BeatShape& first, const BeatShape& second, double shareOfDuration, double millivolts) {
  const bool neitherEnds = std::isnan(first.duration) && std::isnan(second.duration);
  return std::abs(first.peak - second.peak) < millivolts &&
         (neitherEnds || std::abs(first.duration / second.duration - 1) < shareOfDuration);
}

/// Tissue may meet potentials that one beat does not.
bool overflowsInSingle(const CellModel& model, const CellProgram& program, double step) {
  for (int millivolts = -105; millivolts < 70; ++millivolts) {
    std::vector<double> state = model.initialState();
    state[0] = model.potential.fromMillivolts(millivolts + 0.37);
    SingleCell exact(program, model.defaultConstants(), state, step);
    SingleCell rounded = exact;
    rounded.roundToSingle();
    exact.advance();
    rounded.advance();
    for (std::size_t i = 0; i < state.size(); ++i) {
      if (std::isfinite(exact.state()[i]) && !std::isfinite(rounded.state()[i])) return true;
    }
  }
  return false;
}

/// The decays, the step, whether that is accurate, and whether it needs double precision.
std::vector<double> findingsOn(CellModel model) {
  // Each divides the 0.1 ms between the samples of a beat.
  constexpr std::array steps = {0.1, 0.05, 0.025, 0.02, 0.0125, 0.01, 0.005, 0.002};
  // Half of the 1 % that is promised, because other beats than this one err differently.
  constexpr double allowedInDuration = 0.005;
  constexpr double allowedInPeak = 0.04;
  const std::vector<double> constants = model.defaultConstants();
  model.decays =
      decaysDuring(adaptiveBeat(model, constants, model.initialState(), longestSurveyedBeat), model);
  StepTrial trial(model, constants);
  if (trial.program().hasImplicitPotential) {
    // Only the trial's beat starts with all of the tied potentials raised.
    model.decays = decaysDuring(trial.reference(), model);
    trial = StepTrial(model, constants);
  }
  std::vector<double> findings = model.decays;
  if (trial.reference().states.empty()) {
    findings.insert(findings.end(), {0.01, 0, 0});
    return findings;
  }
  for (const double step : steps) {
    const bool isLast = step == steps.back();
    // The upstroke takes little time to try.
    if (!isLast && !(trial.errorOfPeak(step) < allowedInPeak)) continue;
    const BeatShape shape = trial.shapeAt(step, trial.length());
    const bool isAccurate = !(std::abs(trial.errorOf(shape)) > allowedInDuration);
    if (!isLast && !isAccurate) continue;
    const bool needsDouble = overflowsInSingle(model, trial.program(), step) ||
                             !agree(trial.shapeAt(step, trial.length(), true), shape, 0.005, 1);
    findings.insert(findings.end(), {step, isAccurate ? 1.0 : 0.0, needsDouble ? 1.0 : 0.0});
    break;
  }
  return findings;
}

}  // namespace

void survey(CellModel& model) {
  model.decays =
      remembered("survey " + model.fingerprint(model.defaultConstants()), [&] { return findingsOn(model); });
  const std::size_t states = model.states.size();
  const double step = model.decays[states];
  model.annotations.entries.emplace("sheet_dt", formatExact(step));
  model.annotations.entries["accurate_dt"] = formatExact(model.decays[states + 1] != 0 ? step : 0);
  if (model.decays[states + 2] != 0) model.annotations.entries.emplace("precision", "double");
  model.decays.resize(states);
}

void warnOfStep(const CellModel& model, std::span<const double> constants, double step,
                const std::string& cell, std::vector<std::string>& notices) {
  // A beat in shorter steps would take too long to try.
  constexpr double shortestTried = 0.0005;
  const double accurate = model.annotations.number("accurate_dt", NAN);
  if (step <= accurate || step < shortestTried) return;
  const double error = remembered(fmt::format("duration {} {}", model.fingerprint(constants), step), [&] {
    const StepTrial trial(model, constants);
    return std::vector{trial.errorOf(trial.shapeAt(step, trial.length()))};
  })[0];
  if (std::isnan(error) && accurate == 0) {
    notices.push_back(fmt::format(
        "{} gives the adaptive solver no beat to check the step of {} ms against. Compare with a shorter "
        "solver.dt.",
        cell, step));
  }
  if (!(std::abs(error) > 0.01)) return;
  const std::string fault = std::isinf(error)
                                ? "blows up or does not repolarise"
                                : fmt::format("has a beat that is {:.1f} % too {}", 100 * std::abs(error),
                                              error > 0 ? "long" : "short");
  notices.push_back(fmt::format(
      "{} {} at a step of {} ms, compared with the adaptive solver. {}", cell, fault, step,
      accurate > 0 ? fmt::format("Set solver.dt to {} ms or less.", accurate) : "Shorten solver.dt."));
}

}  // namespace rotorlab
