#include "core/cardiac/bench/cell_bench.h"

#include "core/cardiac/cell/cell_parameters.h"
#include "core/cardiac/cell/cell_state.h"

#include <fmt/core.h>
#include <algorithm>

namespace rotorlab {

namespace {

std::string datasetOfState(const CellModel& model, std::size_t state) {
  return state == 0 ? "state/Vm" : "state/cell/" + model.states[state].name;
}

}  // namespace

CellBench::CellBench(std::shared_ptr<const BenchProblem> problem, const Parameters& parameters)
    : problem_(std::move(problem)),
      calcium_(calciumStateOf(model())),
      variables_(model(), problem_->recorded()),
      schedule_(parameters),
      biomarkers_(calcium_ ? std::optional(model().states[*calcium_].unit) : std::nullopt) {
  update(parameters);
  if (const double settle = parameters.number("bench.settle");
      settle > 0 && parameters.text("bench.mode") == "clamp") {
    AdaptiveCell::Drive holding = schedule_.from(0).drive;
    holding.until = settle;
    cell_->drive(holding);
    cell_->advanceTo(settle);
    restartFrom(cell_->state());
  }
}

void CellBench::update(const Parameters& parameters) {
  std::vector<double> state = cell_ ? cell_->state() : model().initialState();
  if (const std::vector<double> constants = constantsOf(model(), parameters);
      !cell_ || constants != constants_) {
    constants_ = constants;
    // The tolerances follow the state that it is made with, so that must always be the same.
    cell_ = std::make_unique<AdaptiveCell>(model(), constants_, model().initialState(), Surroundings::Tissue);
    variables_.setConstants(constants_);
  }
  schedule_.update(parameters, now());
  restartFrom(std::move(state));
}

void CellBench::restartFrom(std::vector<double> state) {
  restartTick_ = tick_;
  restartState_ = state;
  cell_->moveTo(now(), std::move(state));
  schedule_.forgetBefore(now());
  drive_ = {.until = now()};
}

Biomarkers::Sample CellBench::sample() {
  return {cell_->time(), cell_->millivolts(), cell_->ownSlope(), calcium_ ? cell_->state()[*calcium_] : NAN};
}

void CellBench::stepTick(Biomarkers* biomarkers) {
  // An upstroke lasts under a millisecond, and its steepest slope would fall between ticks.
  constexpr double fineInterval = 0.005;
  constexpr double coarseInterval = 0.1;
  constexpr double fastSlope = 2;  // mV/ms
  const double end = clock().timeAt(tick_ + 1);
  for (bool isFast = cell_->ownSlope() > fastSlope; cell_->time() < end;) {
    if (cell_->time() >= drive_.until) {
      const BenchSchedule::Stretch stretch = schedule_.from(cell_->time());
      cell_->drive(drive_ = stretch.drive);
      if (stretch.beginsBeat && biomarkers != nullptr) beginBeat();
    }
    const bool isFine = !drive_.clamp && (isFast || drive_.strength > fastSlope);
    const double next = cell_->time() + (isFine ? fineInterval : coarseInterval);
    cell_->advanceTo(std::min(drive_.until, next < end - 0.1 * fineInterval ? next : end));
    const Biomarkers::Sample taken = sample();
    isFast = taken.slope > fastSlope;
    if (biomarkers != nullptr && !drive_.clamp) biomarkers->add(taken);
  }
  ++tick_;
}

void CellBench::beginBeat() {
  biomarkers_.beginBeat();
  if (cell_->millivolts() > Biomarkers::repolarisedBelow && !std::exchange(hasToldOfEarlyStimulus_, true))
    notices_.push_back(
        fmt::format("The stimulus at {:g} ms met a cell that had not repolarised, at {:.0f} mV. Such beats "
                    "have no durations; unrepolarised_beats counts them.",
                    cell_->time(), cell_->millivolts()));
}

void CellBench::addRow(Series& series) {
  std::vector<double> row = {now(), cell_->millivolts(), -cell_->ownSlope()};
  std::ranges::copy(variables_.read(cell_->state()), std::back_inserter(row));
  series.addRow(row);
}

void CellBench::sampleStart(Series& series) {
  biomarkers_.add(sample());
  addRow(series);
}

void CellBench::advance(Tick ticks, Series& series) {
  constexpr double millisecondsBetweenRestarts = 50;
  for (const Tick end = tick_ + ticks; tick_ < end;) {
    stepTick(&biomarkers_);
    addRow(series);
    if (tick_ % clock().ticksIn(millisecondsBetweenRestarts) == 0) restartFrom(cell_->state());
  }
  if (cell_->rescuedTime() > 0 && !std::exchange(hasToldOfRescue_, true))
    notices_.push_back(
        fmt::format("The adaptive solver was stuck, as it is where a rate flips to and fro, so some of the "
                    "run was solved in fixed steps of {} ms.",
                    AdaptiveCell::rescueStep));
}

void CellBench::apply(const Event& event) {
  std::visit(
      Overloaded{
          [&](const bench_action::Stimulate& stimulus) {
            if (schedule_.from(now()).drive.clamp)
              notices_.emplace_back("A stimulus does nothing while the cell is clamped.");
            schedule_.add(stimulus, std::max(event.time, now()));
          },
          [&](const bench_action::Stop& stop) {
            if (!schedule_.stop(stop.protocol))
              notices_.push_back(fmt::format(
                  "The stop at {:g} ms does nothing, because no stimulus with protocol = \"{}\" is going on.",
                  now(), stop.protocol));
          }},
      event.as<bench_action::Any>());
  restartFrom(cell_->state());
}

Snapshot CellBench::save() {
  Snapshot snapshot;
  for (std::size_t state = 0; state < model().states.size(); ++state)
    snapshot.put(datasetOfState(model(), state), std::vector{cell_->state()[state]},
                 {.unit = model().states[state].unit});
  snapshot.put("tick", std::vector{tick_});
  snapshot.put("restart/tick", std::vector{restartTick_});
  snapshot.put("restart/state", restartState_);
  schedule_.save(snapshot);
  biomarkers_.save(snapshot);
  return snapshot;
}

void CellBench::restore(const Snapshot& snapshot) {
  schedule_.restore(snapshot);
  biomarkers_.restore(snapshot);
  tick_ = snapshot.get<Tick>("restart/tick").at(0);
  restartFrom(snapshot.get<double>("restart/state"));
  for (const Tick end = snapshot.get<Tick>("tick").at(0); tick_ < end;) stepTick(nullptr);
  // A script may have changed the states themselves.
  std::vector<double> saved(model().states.size());
  for (std::size_t state = 0; state < saved.size(); ++state)
    saved[state] = snapshot.get<double>(datasetOfState(model(), state)).at(0);
  if (saved != cell_->state()) restartFrom(saved);
}

std::string CellBench::textOfBiomarkers() const {
  const Results results = biomarkers_.results();
  const auto valueOf = [&](const std::string& start) {
    const auto found =
        std::ranges::find_if(results, [&](const auto& entry) { return entry.first.starts_with(start); });
    return found == results.end() ? NAN : std::get<double>(found->second);
  };
  if (std::isnan(valueOf("apd90")))
    return drive_.clamp ? "The cell is clamped, so it has no beats." : "No beat has repolarised yet.";
  std::string text = fmt::format(
      "APD30 {:.0f}, APD50 {:.0f}, APD90 {:.1f} ms\nRest {:.1f}, peak {:.1f} mV\nUpstroke {:.0f} "
      "mV/ms\nAfterdepolarisations: {:.0f} early, {:.0f} delayed",
      valueOf("apd30"), valueOf("apd50"), valueOf("apd90"), valueOf("rest"), valueOf("peak"),
      valueOf("upstroke"), valueOf("early"), valueOf("delayed"));
  if (calcium_)
    text += fmt::format("\nCalcium {:.3g} to {:.3g} {}", valueOf("calcium_rest"), valueOf("calcium_peak"),
                        model().states[*calcium_].unit);
  return text;
}

OutputData CellBench::output(const OutputSpec& spec, std::size_t index) {
  return makeOutput(
      spec,
      [&](const GridOutput& picture) {
        const auto value = static_cast<float>(index == 0 ? cell_->millivolts() : cell_->state().at(index));
        return GridField{{std::make_shared<HostField>(std::vector(picture.grid.nodeCount(), value)),
                          picture.fields.at(index)}};
      },
      [&](const PlotOutput& /*biomarkers*/) { return Plot{.text = textOfBiomarkers()}; },
      [&](const TablesOutput& /*all*/) {
        return std::vector{biomarkers_.table(), tableOfState(model(), cell_->state())};
      },
      [&](const SummaryOutput& /*all*/) { return biomarkers_.results(); });
}

Statistics CellBench::statistics() const {
  const std::size_t bytes = sizeof(double) * model().states.size();
  // Most of a snapshot is the trace of the present beat.
  return {.updates = static_cast<double>(tick_),
          .nodes = 1,
          .stateBytes = bytes,
          .solverBytes = bytes,
          .snapshotBytes = std::size_t{400} << 10,
          .method = "double precision, CVODE on the host"};
}

}  // namespace rotorlab
