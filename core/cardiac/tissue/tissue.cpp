#include "core/cardiac/tissue/tissue.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/cardiac/stepping/adaptive_steps.h"
#include "core/cardiac/tissue/long_steps.h"
#include "core/cardiac/tissue/time_step.h"
#include "core/cardiac/tissue/tissue_start.h"
#include "core/geometry/vectors.h"
#include "core/simulation/solver_parameters.h"

namespace rotorlab {
namespace {

std::vector<std::size_t> nodesWithOtherCells(const RegionMap& before, const RegionMap& after) {
  std::vector<std::size_t> nodes;
  if (before.hasSameCells(after)) return nodes;
  for (std::size_t node = 0; node < before.codes().size(); ++node) {
    if (before.cellAt(node) != after.cellAt(node)) nodes.push_back(node);
  }
  return nodes;
}

}  // namespace

Tissue::Tissue(std::shared_ptr<const TissueProblem> problem, const Parameters& parameters,
               SolverFactory makeSolver, std::unique_ptr<Recorder> recorder)
    : problem_(std::move(problem)),
      makeSolver_(std::move(makeSolver)),
      labels_(domain().labels),
      blocked_(nodesBlockedAtStart(domain(), parameters)),
      painted_(problem_->regionsAtStart(parameters)),
      coupling_(painted_, problem_->rulesOf(parameters)),
      instruments_(*this, domain(), clock(), problem_->fields().cellStates, std::move(recorder)),
      teaching_(*this, setup(), clock(), instruments_.probes, settings_.constants),
      arrays_(
          *this, setup(), clock(), *instruments_.recorder, settings_.constants,
          [this](const std::vector<std::size_t>& nodes) { return solver_->readNodes(nodes, arrayCount()); }),
      speedError_(setup()) {
  instruments_.all.push_back(&arrays_);
  std::ranges::copy(teaching_.instruments(), std::back_inserter(instruments_.all));
  instruments_.all.push_back(&spiralWatch_);
  if (setup().body)
    instruments_.all.push_back(&twelveLeads_.emplace(static_cast<MeasuredTissue&>(*this), domain(), clock(),
                                                     *instruments_.recorder, *setup().body));
  if (setup().network) conduction_.emplace(setup().network);
  takeParameters(parameters);
  couple(coupling_);
  writeStart(setup(), regions(), parameters, *solver_);
  if (const auto stimulus = stimulusAtStart(regions(), parameters)) {
    stimuli_.add(*stimulus, 0);
    notify(
        fmt::format("So that there is a wave, the tissue is stimulated at 0 ms within {:g} mm of {}. With "
                    "tissue.start = rest, it is not.",
                    stimulus->radius, domain().nameOf(stimulus->where.start(domain()))));
  }
  const double wanted = parameters.number("solver.dt");
  if (parameters.isChosen("solver.dt") && std::abs(settings_.step / wanted - 1) > 1e-6)
    notify(fmt::format("The time step is {:.4g} ms in place of {:g}, so that it divides a tick.",
                       settings_.step, wanted));
  if (setup().isAdaptive && settings_.longSteps.at(label::tissue) < 3)
    notify(
        "Adaptive steps gain nothing here: diffusion on this grid would be unstable in a step of three times "
        "solver.dt.");
  if (const auto warning = speedError_.estimate(parameters, coupling_, settings_.step)) notify(*warning);
  speedErrorIsStale_ = false;
}

void Tissue::takeParameters(const Parameters& parameters) {
  parameters_ = parameters;
  speedErrorIsStale_ = true;
  for (Instrument* instrument : instruments_.all) instrument->update(parameters);
  if (conduction_) conduction_->update(parameters);
  rules_ = problem_->rulesOf(parameters);
  for (const auto& [label, region] : setup().regions)
    settings_.constants[label] = region.cells->constants(parameters);
  stepsPerTick_ = stepsPerTick(clock(), parameters.number("solver.dt"), stableStep(setup(), parameters),
                               stepsPerTick_, notices_);
  const double spacing = domain().grid.spacing;
  settings_.step = clock().timeAt(1) / stepsPerTick_;
  settings_.longSteps = stepsInALongOne(setup(), parameters, settings_.step);
  settings_.diffusion = parameters.number("tissue.diffusion") * settings_.step / (spacing * spacing);
  settings_.frontLevel = parameters.number("tips.level");
  settings_.lagWeight = -std::expm1(-clock().timeAt(1) / parameters.number("tips.lag"));
  settings_.activationLevel = parameters.number("activation.level");
  settings_.needsActivations = instruments_.maps.needsActivations();
}

void Tissue::update(const Parameters& parameters) {
  const bool hadActivations = settings_.needsActivations;
  takeParameters(parameters);
  solver_->configure(settings_);
  if (settings_.needsActivations && !hadActivations)
    solver_->write(tissue_array::activation, restingArray(setup(), regions(), tissue_array::activation));
}

std::shared_ptr<const RegionMap> Tissue::regionsWith(std::vector<Label> labels) const {
  auto next =
      std::make_shared<RegionMap>(regions().relabelled(problem_->fibrosis().appliedTo(std::move(labels))));
  next->block(blocked_);
  return next;
}

const std::shared_ptr<const RegionMap>& Tissue::painted() {
  if (!painted_) {
    painted_ = regionsWith(labels_);
    solid_.reset();
    outlines_.reset();
    fixedField_ = {};
  }
  return painted_;
}

void Tissue::couple(Coupling coupling) {
  coupling_ = std::move(coupling);
  if (!solver_ || solver_->fitFor(coupling_) == TissueSolver::Fit::NeedsAnotherSolver) {
    solver_.reset();  // First, so that a device never holds two states.
    solver_ = makeSolver_(coupling_);
    solver_->configure(settings_);
  }
  solver_->couple(coupling_);
  sampledNodesAreStale_ = true;
  stimuli_.forgetNodes();
  instruments_.ecg.noteNewCoupling();
  arrays_.noteNewCoupling();
  instruments_.maps.noteNewCoupling();
}

void Tissue::recouple() {
  if (painted() == coupling_.regions() && rules_ == coupling_.rules()) return;
  Coupling next(painted_, rules_);
  speedErrorIsStale_ = speedErrorIsStale_ || painted_->cellCounts().size() != regions().cellCounts().size();
  const std::shared_ptr<const RegionMap> before = coupling_.regions();
  if (solver_->fitFor(next) == TissueSolver::Fit::KeepsArrays) {
    const std::vector<std::size_t> nodes = nodesWithOtherCells(*before, *painted_);
    TissueSolver::NodeValues values = solver_->readNodes(nodes, arrayCount());
    for (std::size_t index = 0; index < values.size(); ++index)
      values[index] = carriedOver(setup(), *before, *painted_, index, std::move(values[index]), &nodes);
    couple(std::move(next));
    solver_->writeNodes(nodes, values);
    return;
  }
  std::vector<std::vector<double>> arrays(arrayCount());
  for (std::size_t index = 0; index < arrays.size(); ++index)
    arrays[index] = carriedOver(setup(), *before, *painted_, index, solver_->read(index));
  couple(std::move(next));
  for (std::size_t index = 0; index < arrays.size(); ++index) solver_->write(index, arrays[index]);
}

void Tissue::watchSpeedError() {
  // A slider that is being dragged changes at every frame, and an estimate may take longer than one.
  constexpr double millisecondsBetweenEstimates = 50;
  const Tick interval = clock().ticksIn(millisecondsBetweenEstimates);
  const bool isTooSoon = tick_ < nextSpeedEstimate_ && tick_ >= nextSpeedEstimate_ - interval;
  if (!speedErrorIsStale_ || isTooSoon) return;
  speedErrorIsStale_ = false;
  nextSpeedEstimate_ = tick_ + interval;
  if (const auto warning = speedError_.estimate(parameters_, coupling_, settings_.step))
    notify(fmt::format("After a change, from about {:g} ms on: {}", clock().timeAt(tick_), *warning));
}

void Tissue::sendSampledNodes() {
  if (!std::exchange(sampledNodesAreStale_, false)) return;
  std::vector<std::int32_t> nodes = instruments_.probes.findSampledNodes();
  firstSensed_ = nodes.size();
  if (conduction_) std::ranges::copy(conduction_->sensedNodes(), std::back_inserter(nodes));
  solver_->setSampledNodes(nodes);
}

void Tissue::sampleStart(Series& series) {
  sendSampledNodes();
  solver_->observe();
  record(solver_->takeObservations().front(), series);
}

void Tissue::advance(Tick ticks, Series& series) {
  for (const Tick end = tick_ + ticks; tick_ < end;) {
    recouple();
    watchSpeedError();
    sendSampledNodes();
    instruments_.maps.prepare();
    const bool needsEachTick = conduction_ || std::ranges::any_of(instruments_.all, &Instrument::readsArrays);
    const Tick batchEnd = std::min(end, tick_ + (needsEachTick ? 1 : TissueSolver::mostPendingObservations));
    for (Tick tick = tick_; tick < batchEnd; ++tick) stepThrough(tick);
    for (const Observation& observation : solver_->takeObservations()) {
      ++tick_;
      record(observation, series);
    }
  }
}

std::optional<Injection> Tissue::injectionOfJunctions(Tick tick) {
  if (!conduction_) return std::nullopt;
  std::vector<std::int32_t> nodes = conduction_->advance(clock().timeAt(tick), clock().timeAt(tick + 1));
  std::erase_if(nodes,
                [&](std::int32_t node) { return !regions().isTissue(static_cast<std::size_t>(node)); });
  if (nodes.empty()) return std::nullopt;
  return Injection{std::make_shared<std::vector<std::int32_t>>(std::move(nodes)),
                   ConductionSystem::strength * settings_.step, ConductionSystem::ceiling};
}

void Tissue::stepThrough(Tick tick) {
  const double start = clock().timeAt(tick);
  const std::optional<Injection> ofJunctions = injectionOfJunctions(tick);
  int done = 0;
  for (auto& [steps, injections] : stimuli_.batchesFrom(start, settings_.step, stepsPerTick_, regions())) {
    if (ofJunctions) injections.push_back(*ofJunctions);
    solver_->step(start + done * settings_.step, steps, injections);
    done += steps;
  }
  std::ranges::move(stimuli_.takeNotices(), std::back_inserter(notices_));
  solver_->observe();
  if (setup().isAdaptive) return;
  for (const auto& entry : regions().cellCounts())
    updates_ += static_cast<double>(entry.second) * stepsPerTick_;
}

void Tissue::record(const Observation& observation, Series& series) {
  const double time = clock().timeAt(tick_);
  if (setup().isAdaptive) updates_ += observation.updates;
  if (observation.blownUp) {
    throw RunError(
        fmt::format("The run blew up at {} ms near {}. Check the cell's constants, or try a shorter "
                    "solver.dt than {:.3g} ms.",
                    time, domain().nameOf(domain().positionOf(*observation.blownUp)), settings_.step));
  }
  if (conduction_) conduction_->sense(time, std::span(observation.potentials).subspan(firstSensed_));
  Sample sample{.excitedPercent = 100.0 * static_cast<double>(observation.excitedNodes) /
                                  static_cast<double>(std::max<std::size_t>(regions().tissueCount(), 1))};
  for (Instrument* instrument : instruments_.all) instrument->record(tick_, observation, sample);
  series.addRow(seriesRowOf(time, sample, domain()));
}

/// Without a label, it brings back the domain's own. Only that removes painted scar.
void Tissue::paint(const Selection& where, std::optional<Label> value) {
  for (const std::size_t site : where.sites(domain())) {
    if (value && !isLiving(labels_[site])) continue;
    const Label next = value.value_or(domain().labels[site]);
    if (std::exchange(labels_[site], next) != next) painted_.reset();
  }
}

void Tissue::stimulate(const tissue_action::Stimulate& stimulus, double time) {
  stimuli_.add(stimulus, time);
  const Point place = stimulus.radius > 0 ? stimulus.where.start(domain()) : Point();
  if (stimulus.radius > 0 && stimulus.period == 0 && stimulus.starts.size() == 1 && stimulus.strength >= 0 &&
      vectorOf(place) == vectorOf(stimulus.where.end(domain()))) {
    teaching_.replies().watch({place, stimulus.radius}, stimulus.duration);
  } else {
    teaching_.replies().dropWatches();
  }
}

void Tissue::erase(const tissue_action::Erase& brush) {
  using What = tissue_action::Erase::What;
  if (brush.removes(What::Paint)) paint(brush.where, std::nullopt);
  if (brush.removes(What::Paint) && conduction_) conduction_->setCut(brush.space, false);
  if (brush.removes(What::Pacemakers)) stimuli_.erase(domain(), brush.where, now());
  if (brush.removes(What::Probes)) instruments_.probes.erase(brush.where);
  if (brush.removes(What::Electrodes)) instruments_.ecg.erase(brush.where);
  if (brush.removes(What::Line)) instruments_.spaceTime.erase(brush.where);
}

void Tissue::unblock() {
  if (!std::exchange(blocked_, {}).empty()) painted_.reset();
}

void Tissue::putToRest() {
  for (std::size_t index = 0; index < arrayCount(); ++index)
    solver_->write(index, restingArray(setup(), regions(), index));
  unblock();
  stimuli_.clear();
  if (conduction_) conduction_->restart(now());
  for (Instrument* instrument : instruments_.all) instrument->forgetWaves();
}

void Tissue::apply(const Event& event) {
  namespace action = tissue_action;
  spiralWatch_.noteAction(event.as<action::Any>());
  std::visit(
      Overloaded{// An event that waited for a condition has a time in the past.
                 [&](const action::Stimulate& stimulus) {
                   stimulate(stimulus, std::max(event.time, clock().timeAt(tick_)));
                 },
                 [&](const action::Paint& brush) {
                   paint(brush.where, brush.label);
                   if (conduction_ && brush.label == label::scar) conduction_->setCut(brush.space, true);
                 },
                 [&](const action::CutFibres& brush) {
                   if (conduction_) conduction_->setCut(brush.space, true);
                 },
                 [&](const action::MoveElectrode& move) {
                   if (twelveLeads_) twelveLeads_->moveElectrode(move.electrode, move.place);
                 },
                 [&](const action::Erase& brush) { erase(brush); },
                 [&](const action::PlaceProbe& probe) {
                   instruments_.probes.add(probe.place);
                   sampledNodesAreStale_ = true;
                 },
                 [&](const action::PlaceElectrode& electrode) {
                   instruments_.ecg.add(electrode.place, electrode.distance);
                 },
                 [&](const action::DrawLine& line) { instruments_.spaceTime.drawLine(line.from, line.to); },
                 [&](const action::Stop& stop) {
                   if (!stimuli_.stop(stop.protocol, now()))
                     notify(fmt::format(
                         "The stop at {:g} ms does nothing, because no stimulus has protocol = \"{}\".",
                         now(), stop.protocol));
                 },
                 [&](action::Rest /*rest*/) { putToRest(); }, [&](action::Unblock /*all*/) { unblock(); }},
      event.as<action::Any>());
}

Statistics Tissue::statistics() const {
  Statistics result = solver_->statistics();
  result.updates = updates_;
  result.nodes = domain().nodeCount();
  result.results.insert(
      result.results.begin(),
      {{"dt_ms", settings_.step}, {"speed_error_percent", std::round(10 * speedError_.worstPercent()) / 10}});
  if (setup().isAdaptive) {
    result.method += ", adaptive steps";
    int longest = 1;
    for (const std::vector<StepPass>& passes :
         planSteps(stepsPerTick_, settings_.longSteps.at(label::tissue)))
      longest = std::max(longest, std::ranges::max(passes, {}, &StepPass::length).length);
    result.results.emplace_back("long_dt_ms", longest * settings_.step);
  }
  std::ranges::copy(domain().facts, std::back_inserter(result.results));
  if (domain().mesh) result.results.emplace_back("added_mass_percent", 100 * setup().addedMass);
  const std::size_t ofMaps =
      parameters_.text("measure.maps") == "on" ? Recorder::ArrayCount * sizeof(float) : 0;
  const std::size_t ofSpectra =
      parameters_.text("measure.spectrum") == "on" ? Recorder::spectrumSamples + sizeof(float) : 0;
  result.snapshotBytes = result.stateBytes + result.nodes * (2 * sizeof(float) + ofMaps + ofSpectra) +
                         labels_.size() * sizeof(Label);
  for (const Instrument* instrument : instruments_.all) instrument->addResults(result.results);
  return result;
}

std::vector<std::string> Tissue::takeNotices() {
  return std::exchange(notices_, {});
}

}  // namespace rotorlab
