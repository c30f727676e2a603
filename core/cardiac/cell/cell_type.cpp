#include "core/cardiac/cell/cell_type.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "core/cardiac/cell/cell_parameters.h"
#include "core/cardiac/cell/cell_survey.h"
#include "core/cardiac/cell/pacing.h"
#include "core/support/memo.h"

namespace rotorlab {

namespace {

/// The same equations, with the potential as a state in mV.
CellModel inMillivolts(CellModel model) {
  Graph& graph = model.graph;
  const PotentialScale scale = std::exchange(model.potential, {});
  const Expr potential = graph.leaf(Op::State, 0);
  const Expr own =
      graph.multiply(graph.subtract(potential, graph.number(scale.offset)), graph.number(1 / scale.factor));
  model.rates = graph.substitute(model.rates, potential, own);
  if (model.stimulus != noExpr) model.stimulus = graph.substitute({model.stimulus}, potential, own)[0];
  model.rates[0] = graph.multiply(graph.number(scale.factor), model.rates[0]);
  return model;
}

bool firesUnpaced(const CellModel& model, const std::vector<double>& constants) {
  try {
    return !std::isnan(firstSpontaneousBeat(model, constants));
  } catch (const RunError&) {
    return false;  // The run will say where it blows up.
  }
}

/// Whether the beat spends less than two thirds of its duration in the upper half of its height.
bool isTriangular(const SampleBeat& sample, const PotentialScale& scale) {
  const auto high = std::ranges::count_if(sample.beat.states, [&](const std::vector<double>& state) {
    return scale.toMillivolts(state[0]) > (sample.shape.rest + sample.shape.peak) / 2;
  });
  return static_cast<double>(high) * sample.beat.interval < sample.shape.duration * 2 / 3;
}

}  // namespace

CellType::CellType(ParameterReader& reader, Scenario& scenario) {
  reader.beginGroup("Solver");
  const Scheme scheme = declareScheme(reader);
  reader.beginGroup("Cell");
  declare(reader, scenario, scheme);
}

CellType::CellType(ParameterReader& reader, Scenario& scenario, std::string prefix,
                   std::shared_ptr<const CellType> main)
    : prefix_(std::move(prefix)), sameEquations_(std::move(main)) {
  declare(reader, scenario, schemeOf(reader.declared()));
  // A region whose cell starts as the tissue's does has nothing of its own to say.
  if (!sameEquations_) std::ranges::copy(model_.notices, std::back_inserter(scenario.notices));
  model_.notices.clear();
}

void CellType::declare(ParameterReader& reader, Scenario& scenario, Scheme scheme) {
  model_ = declareCellModel(reader, scenario, prefix_);
  modelName_ = reader.declared().text(prefix_ + "cell.model");
  for (const char* key : {"cell.model", "cell.set", "cell.potential", "cell.stimulus"}) {
    if (!hasSameChoice(reader.declared(), prefix_, key)) sameEquations_.reset();
  }
  programs_ = sameEquations_ ? sameEquations_->programs_
                             : std::make_shared<Programs>(
                                   Programs{compileCell(inMillivolts(model_), scheme, Surroundings::Tissue),
                                            compileCell(model_, Scheme::RushLarsen, Surroundings::Tissue)});
  declareCellConstants(reader, model_, program(), prefix_);
  // Pre-pacing may have brought the two to different states.
  if (sameEquations_ && sameEquations_->model_.initialState() != model_.initialState())
    sameEquations_.reset();
}

std::vector<double> CellType::constants(const Parameters& parameters) const {
  return constantsOf(model_, parameters, prefix_);
}

double CellType::suggested(const std::string& annotation, double otherwise) const {
  const double value = model_.annotations.number(annotation, otherwise);
  return value > 0 ? value : otherwise;
}

std::shared_ptr<const SampleBeat> CellType::keptBeat(const std::vector<double>& constants) const {
  const std::scoped_lock lock(mutex_);
  const auto kept = std::ranges::find(beats_, constants, &SampleBeat::constants);
  if (kept != beats_.end()) return *kept;
  return sameEquations_ ? sameEquations_->keptBeat(constants) : nullptr;
}

std::shared_ptr<const SampleBeat> CellType::sampleBeat(const std::vector<double>& constants) const {
  constexpr std::size_t mostKept = 4;
  if (std::shared_ptr<const SampleBeat> kept = keptBeat(constants)) return kept;
  Beat beat = recordBeat(singleCellProgram(), constants, model_.initialState(),
                         std::clamp(suggested("sheet_dt", 0.02), 0.005, 0.05));
  const BeatShape shape(beat, model_.potential);
  const double stiffness = stiffnessOf(singleCellProgram(), constants, beat);
  const std::scoped_lock lock(mutex_);
  if (beats_.size() == mostKept) beats_.pop_front();
  return beats_.emplace_back(
      std::make_shared<SampleBeat>(SampleBeat{constants, std::move(beat), shape, stiffness}));
}

CablePlan CellType::cablePlan(const std::vector<double>& constants, double spacing) const {
  const double stable =
      1.9 / (4 * CablePlan::diffusion * diffusionLoad() / (spacing * spacing) + stiffness(constants));
  return {.spacing = spacing, .step = std::max(0.001, std::min({suggested("sheet_dt", 0.02), 0.1, stable}))};
}

std::optional<TravellingBeat> CellType::waveIn(const std::vector<double>& constants, double spacing,
                                               double diastole) const {
  // A large model gets a rougher cable, so that it opens in seconds.
  const bool isLarge = model_.states.size() > (model_.decays.empty() ? 30 : 10);
  if (!isLarge) return waveInCable(constants, std::clamp(spacing, 0.2, 0.5), diastole, false);
  // In mm/ms. A slower wave has a weak sodium current, and may be failing only because the cable is rough.
  constexpr double slowest = 0.3;
  std::optional<TravellingBeat> wave = waveInCable(constants, 0.35, diastole, true);
  if (!wave || wave->speed >= slowest) return wave;
  std::optional<TravellingBeat> finer = waveInCable(constants, 0.18, diastole, true);
  return finer ? finer : wave;
}

std::optional<TravellingBeat> CellType::waveInCable(const std::vector<double>& constants, double spacing,
                                                    double diastole, bool isLarge) const {
  CablePlan plan = cablePlan(constants, spacing);
  plan.diastole = diastole;
  if (isLarge || !model_.decays.empty()) plan.mostShortfall = 25;
  if (isLarge) {
    plan.length = 10;
    plan.waves = 3;
    const double ofDiffusion =
        std::max(3.3, 4 * CablePlan::diffusion / (spacing * spacing)) * diffusionLoad();
    plan.step = std::min(2 * plan.step,
                         std::max(plan.step, std::min(0.05, 1.5 / (ofDiffusion + stiffness(constants)))));
  }
  const std::string key =
      fmt::format("wave {} {} {} {}", model_.fingerprint(constants), plan.spacing, plan.step, diastole);
  const std::vector<double> kept = remembered(key, [&] {
    std::vector<double> numbers;
    if (const std::optional<TravellingBeat> wave =
            paceCable(singleCellProgram(), constants, model_.initialState(), plan)) {
      numbers = {wave->speed, wave->beat.interval};
      for (const std::vector<double>& state : wave->beat.states)
        numbers.insert(numbers.end(), state.begin(), state.end());
    }
    return numbers;
  });
  if (kept.empty()) return std::nullopt;
  TravellingBeat wave{{.interval = kept[1]}, kept[0]};
  for (auto first = kept.begin() + 2; first != kept.end(); first += std::ssize(model_.states))
    wave.beat.states.emplace_back(first, first + std::ssize(model_.states));
  return wave;
}

CellType::SheetPlan CellType::sheetPlan() const {
  if (suggested("sheet_width", 0) > 0) return {suggested("sheet_width", 0), suggested("sheet_dx", 0.4)};
  const std::vector<double> constants = model_.defaultConstants();
  const double front = std::sqrt(CablePlan::diffusion * sampleBeat(constants)->shape.riseTime());
  const double spacing =
      suggested("sheet_dx", std::fmin(0.5, std::fmax(0.15, std::floor(1.6 * front / 0.05) * 0.05)));
  const std::optional<TravellingBeat> wave = waveIn(constants, spacing, usualDiastole());
  // A short wave is a slow one, whose spiral has a wide core.
  const double length = wave ? wave->length() : 70;
  // A tip may wander over more than a wavelength, and that of a triangular beat, as in the atria, does. Room
  // for it costs little if the model is small. A cell that fires by itself needs none: it never comes to
  // rest.
  const bool getsRoom =
      length > 100 &&
      (isTriangular(*sampleBeat(constants), model_.potential) || model_.states.size() <= 10) &&
      !firesUnpaced(model_, constants);
  const double wanted = std::max((getsRoom ? 2.2 : 1.1) * length, std::min(3.5 * length, 150.0));
  const double side = std::clamp(10 * std::ceil(wanted / 10), 40.0, getsRoom ? 320.0 : 240.0);
  const double mostNodes = getsRoom ? 800 : 640;
  return {side, std::ceil(std::max(spacing, side / mostNodes) * 100 - 1e-6) / 100, wave.has_value()};
}

std::vector<std::string> CellType::notices(const Parameters& parameters) const {
  std::vector<std::string> said = model_.notices;
  if (model_.annotations.text("precision") == "double") {
    said.emplace_back(parameters.text("solver.precision") == "double"
                          ? "Single precision cannot carry this model, so it runs in double."
                          : "Single precision cannot carry this model. Set solver.precision to double.");
  }
  if (model_.decays.empty()) return said;
  const std::string cell =
      prefix_.empty() ? "The cell" : fmt::format("The cell of the region '{}'", regionNameOf(prefix_));
  const std::vector<double> values = constants(parameters);
  if (firesByItself(parameters)) {
    said.push_back(fmt::format(
        "{} fires by itself, first after {:.0f} ms, so the tissue does not stay at rest between stimuli.",
        cell, firstSpontaneousBeat(model_, values)));
  } else if (const double start = model_.potential.toMillivolts(model_.states[0].value);
             start > -40 && model_.states.size() > 1 && parameters.number(prefix_ + "cell.prepace") == 0) {
    said.push_back(fmt::format(
        "{} starts at {:.3g} mV. If that is not its rest, set cell.prepace to 1 or more.", cell, start));
  }
  if (schemeOf(parameters) == Scheme::RushLarsen)
    warnOfStep(model_, values, parameters.number("solver.dt"), cell, said);
  return said;
}

bool CellType::firesByItself(const Parameters& parameters) const {
  return !model_.decays.empty() && firesUnpaced(model_, constants(parameters));
}

double CellType::usualDiastole() const {
  if (suggested("spiral_diastole", 0) > 0) return suggested("spiral_diastole", 0);
  // With much less rest, most published models' spirals die in their first turn.
  return std::fmax(20,
                   std::fmin(200, std::round(0.42 * sampleBeat(model_.defaultConstants())->shape.duration)));
}

void CellType::declareDiastole(ParameterReader& reader) const {
  reader.declare({"tissue.diastole", "Starting diastole", "ms", usualDiastole(), 1, 1000,
                  "The rest between the arms of the spiral that a run starts with."});
}

TravellingBeat CellType::travellingBeat(const Parameters& parameters) const {
  const double lengthScale = std::sqrt(parameters.number("tissue.diffusion") / CablePlan::diffusion);
  std::optional<TravellingBeat> wave =
      waveIn(constants(parameters), parameters.number("tissue.dx") / lengthScale,
             parameters.number("tissue.diastole"));
  if (!wave) {
    throw RunError(
        "No train of waves gets through these cells, so no spiral can be laid out. Check the cell's "
        "constants, or set tissue.start to rest.");
  }
  wave->speed *= lengthScale;
  return *wave;
}

}  // namespace rotorlab
